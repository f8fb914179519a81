// A histogram so small that launches are most of its cost. One block counts every key and stores
// every count, so no kernel has to clear the counts first.
#pragma once

#include "contend/detail/engines/block_copy.cuh"
#include "contend/detail/host_calls.cuh"
#include "contend/detail/read.cuh"

namespace contend::detail {

constexpr int kOneBlockKeysPerThread = 8;
constexpr int kMostOneBlockBins = 1 << 13;

constexpr bool suits_one_block(std::int64_t n, std::int64_t bins) {
  return n <= kOneBlockKeysPerThread * kCopyThreads && bins <= kMostOneBlockBins;
}

// `bins` is the length of `counts`. It is more than bin_of.bins if the keys cannot reach them all.
template <class Samples, class Rule, class Counter>
CONTEND_HIDDEN __global__ void __launch_bounds__(kCopyThreads)
    count_in_one_block(Samples samples, unsigned n, Rule bin_of, Counter* counts, unsigned bins) {
  __shared__ unsigned copy[kMostOneBlockBins];
  ItemOf<Samples> loaded[kOneBlockKeysPerThread]{};
#pragma unroll
  for (int row = 0; row < kOneBlockKeysPerThread; ++row) {
    if (const unsigned i = row * kCopyThreads + threadIdx.x; i < n) loaded[row] = samples[i];
  }
  for (unsigned bin = threadIdx.x; bin < bins; bin += kCopyThreads) copy[bin] = 0;
  __syncthreads();
#pragma unroll
  for (int row = 0; row < kOneBlockKeysPerThread; ++row) {
    if (row * kCopyThreads + threadIdx.x >= n) break;
    if (const unsigned bin = bin_of(loaded[row]); bin < bin_of.bins) atomicAdd(copy + bin, 1U);
  }
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < bins; bin += kCopyThreads) counts[bin] = copy[bin];
}

}  // namespace contend::detail
