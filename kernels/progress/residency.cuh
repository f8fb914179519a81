// What becomes of a grid that has more blocks than the GPU holds at once. All atomics are relaxed:
// none carries other data.
#pragma once

#include "common/atomic.cuh"
#include "common/patience.cuh"

namespace contend::bench {

// Each block counts itself, and then runs for `work` steps. The first block to finish closes the
// count, so all counted blocks were resident together. No block waits for another.
static __global__ void count_resident(u32* signed_in, u32* resident, u32 closed, u32 work,
                                      u32 zero) {
  if (threadIdx.x == 0) {
    if (const u32 place = atomicAdd(signed_in, 1U); place < closed) {
      const u32 listed = atomicOr(signed_in, closed | (churn(place, work) & zero));
      if (listed < closed) *resident = listed;
    }
  }
  __syncthreads();  // the other warps keep their room on the SM
}

// The first `waiters` blocks wait for the last one. It starts only if they leave it room.
static __global__ void wait_for_last(u32* finished, u32* started, u32 waiters, SpinLimit limit) {
  if (threadIdx.x == 0 && atomic(*limit.aborted).load(kRelaxed) == 0) {
    if (blockIdx.x == gridDim.x - 1) atomic(*started).store(1, kRelaxed);
    if (blockIdx.x >= waiters ||
        spin_until(limit, [&] { return atomic(*started).load(kRelaxed) != 0; }))
      atomicAdd(finished, 1U);
  }
  __syncthreads();
}

}  // namespace contend::bench
