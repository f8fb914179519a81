// Sizing, clearing and flushing a block's copy of some bins in shared memory.
#pragma once

#include "contend/detail/launch.cuh"
#include "contend/detail/warp.cuh"

namespace contend::detail {

// Rounded up to the vectors that clear_shared() writes.
constexpr std::size_t shared_words_bytes(std::int64_t words) { return ceil_div(words, 4) * 16; }

__device__ inline void clear_shared(unsigned* words, unsigned size) {
  fill_shared(words, size * sizeof(unsigned), 0);
  __syncthreads();
}

// Shares the bins among a block's threads. Each block starts somewhere else, so that blocks which
// flush at the same time do not queue at the same cache lines.
template <class Visit>
__device__ void for_each_bin_staggered(unsigned bins, Visit visit) {
  const unsigned start = bins / kWarp * blockIdx.x / gridDim.x * kWarp;
#pragma unroll 4
  for (unsigned i = start + threadIdx.x; i < start + bins; i += blockDim.x) {
    visit(i < bins ? i : i - bins);
  }
}

}  // namespace contend::detail
