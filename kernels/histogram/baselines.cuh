// The steps from the naive histogram towards contend::histogram. Each adds to `counts`.
#pragma once

#include "common/index.cuh"
#include "contend/detail/engines/runs.cuh"
#include "contend/detail/read.cuh"
#include "contend/detail/shared_memory.cuh"
#include "contend/warp.cuh"

namespace contend::bench {

// One global atomic per key. It is fast only with many bins and no frequent key, because a bin
// takes one add per L2 clock.
template <class Key>
__global__ void count_with_global_atomics(const Key* keys, i64 n, u32* counts) {
  for (i64 i = thread_index(); i < n; i += thread_count()) atomicAdd(counts + keys[i], 1U);
}

// Lanes with the same key share one atomic. It wins where a warp holds few distinct keys.
template <class Key>
__global__ void count_merging_warps(const Key* keys, i64 n, u32* counts) {
  for (i64 i = thread_index(); i < n; i += thread_count()) warp_add(counts + keys[i], 1);
}

// Neighbouring equal keys share one atomic, 128 keys at a time. It wins on sorted keys.
static __global__ void count_merging_runs(const u32* keys, i64 n, u32* counts) {
  const auto on_vector = [&](const detail::Vector<u32, 4>& vector, int) {
    u32 amounts[] = {1, 1, 1, 1};
    const u32 live = detail::merge_runs(vector.items, amounts);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (live >> i & 1) atomicAdd(counts + vector.items[i], amounts[i]);
    }
  };
  detail::read_vectors(keys, n, on_vector, [&](u32 key) { atomicAdd(counts + key, 1U); });
}

// Lets `count` add to the block's own copy of the bins, and then adds that copy to `totals`.
template <class Total, class Count>
__device__ void with_block_copy(Total* totals, u32 bins, Count count) {
  Total* copy = detail::dynamic_shared<Total>();
  for (u32 bin = threadIdx.x; bin < bins; bin += blockDim.x) copy[bin] = 0;
  __syncthreads();
  count(copy);
  __syncthreads();
  for (u32 bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    if (copy[bin] != 0) atomicAdd(totals + bin, copy[bin]);
  }
}

// The textbook kernel: one copy of the bins per block in shared memory, and one key per load. That
// removes the contention in global memory, but too few bytes are in flight to reach full bandwidth.
template <class Key>
__global__ void count_in_block_copy(const Key* keys, i64 n, u32* counts, u32 bins) {
  with_block_copy(counts, bins, [&](u32* copy) {
    for (i64 i = thread_index(); i < n; i += thread_count()) atomicAdd(copy + keys[i], 1U);
  });
}

}  // namespace contend::bench
