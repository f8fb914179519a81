// The steps from the naive histogram towards contend::histogram. Each adds to `counts`.
#pragma once

#include "common/index.cuh"
#include "contend/detail/histogram_shared.cuh"

namespace contend::bench {

// One global atomic a key. It needs many bins and no hot one: a bin takes one add per L2 clock.
template <class Key>
__global__ void count_with_global_atomics(const Key* keys, i64 n, u32* counts) {
  for (i64 i = thread_index(); i < n; i += thread_count()) atomicAdd(counts + keys[i], 1U);
}

// A copy a block in shared memory, read a key at a time as textbooks do. Contention is gone, and
// what holds it back is too few bytes in flight.
template <class Key>
__global__ void count_in_block_copy(const Key* keys, i64 n, u32* counts, u32 bins) {
  u32* copy = detail::dynamic_shared<u32>();
  detail::clear_shared(copy, bins);
  for (i64 i = thread_index(); i < n; i += thread_count()) atomicAdd(copy + keys[i], 1U);
  __syncthreads();
  for (u32 bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    if (copy[bin] != 0) atomicAdd(counts + bin, copy[bin]);
  }
}

}  // namespace contend::bench
