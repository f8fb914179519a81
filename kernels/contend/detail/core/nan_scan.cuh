// One pass over an output, to learn whether it holds a NaN. It also brings it into the L2 cache.
#pragma once

#include "contend/detail/launch.cuh"
#include "contend/detail/read.cuh"

namespace contend::detail {

// Each block writes its own flag, so none needs clearing.
struct alignas(4) NanScan {
  static constexpr int kBlocks = kWarp * sizeof(unsigned);
  static constexpr int kThreads = 1024;

  // All 32 lanes call it.
  __device__ bool found_any() const {
    return __any_sync(kAllLanes,
                      reinterpret_cast<const unsigned*>(found)[threadIdx.x % kWarp] != 0);
  }

  bool found[kBlocks];
};

template <class T>
CONTEND_HIDDEN __global__ void __launch_bounds__(NanScan::kThreads)
    scan_for_nan(const T* cells, std::int64_t n, NanScan* scan) {
  constexpr int N = kItemsPerLoad<T>;
  release_next_kernel();
  bool found = false;
  const auto on_chunk = [&](std::int64_t first) {
    // As for several readers, so that the cells stay in the cache.
    const auto vector = load_once<N, 2>(cells + first + threadIdx.x % kWarp * N);
#pragma unroll
    for (const T cell : vector.items) found |= isnan(cell);
  };
  share_chunks<N, 1>(cells, n, on_chunk, [&](std::int64_t i) { found |= isnan(cells[i]); });
  found = __syncthreads_or(found);
  if (threadIdx.x == 0) scan->found[blockIdx.x] = found;
}

}  // namespace contend::detail
