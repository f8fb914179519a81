// Launches in which a warp's lanes seldom arrive together, for the calls inside a kernel.
#pragma once

#include "library/buffer.cuh"
#include "library/keys.cuh"

namespace contend::test {

constexpr int kRaggedBlocks = 9;
constexpr int kRaggedThreads = 7 * 11;  // in two dimensions, with a partial warp
constexpr int kRaggedItems = kRaggedThreads * kRaggedBlocks;

template <class... Params, class... Args>
void launch_ragged(void (*kernel)(Params...), Args... args) {
  kernel<<<kRaggedBlocks, dim3(7, 11)>>>(args...);
  ok(cudaGetLastError());
}

__device__ inline int item_index() {
  return (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// Lanes leave early, loop for different lengths, and call from both sides of a branch.
#pragma nv_exec_check_disable
template <class Call>
__host__ __device__ void diverge(unsigned key, int i, Call call) {
  if ((key + i) % 5 == 0) return;
  for (int trip = 0; trip <= i % 3; ++trip) {
    if (i / 3 % 2 == 0) {
      call(key);
    } else {
      call(key / 2);
    }
  }
}

// Calls test(keys, cells) for seeded keys of each shape, in 1 to 32 cells.
template <class Test>
void for_ragged_keys(Test test) {
  for (unsigned seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const int cells = 1 << seed / 4;
    test(make_keys<unsigned>(kShapes[seed % 4], kRaggedItems, cells, seed), cells);
  }
}

}  // namespace contend::test
