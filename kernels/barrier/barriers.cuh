// Grid barriers, and the kernels that take steps with them.
#pragma once

#include <cooperative_groups.h>

#include "barrier/steps.cuh"
#include "contend/grid_barrier.cuh"

namespace contend::bench {

// Every block adds to one counter and polls it. This is the fastest until the adds queue for longer
// than one round trip to the L2 cache.
struct CentralBarrier {
  using storage = Line;

  __device__ bool sync(storage& arrived, u32 step, SpinLimit limit) {
    __syncthreads();  // extends thread 0's release, and below its acquire, to the block
    if (threadIdx.x == 0) atomic(arrived.word).fetch_add(1, kRelease);
    const auto complete = [&] { return atomic(arrived.word).load(kAcquire) >= step * gridDim.x; };
    return __syncthreads_and(threadIdx.x != 0 || spin_until(limit, complete));
  }
};

// Blocks arrive in groups, and the last block of each group arrives at the root. Fewer adds contend
// for one address, at the cost of one more round trip and one more fence.
struct TreeBarrier {
  static constexpr u32 kGroup = 32;
  struct storage {
    Line root;
    Line groups[256];
  };

  __device__ bool sync(storage& tree, u32 step, SpinLimit limit) {
    const u32 group = blockIdx.x / kGroup;
    const u32 members = min(kGroup, gridDim.x - group * kGroup);
    __syncthreads();
    // The last block acquires its group's writes, so that its release at the root carries them.
    if (threadIdx.x == 0 &&
        atomic(tree.groups[group].word).fetch_add(1, kAcqRel) + 1 == step * members) {
      atomic(tree.root.word).fetch_add(members, kRelease);
    }
    const auto complete = [&] { return atomic(tree.root.word).load(kAcquire) >= step * gridDim.x; };
    return __syncthreads_and(threadIdx.x != 0 || spin_until(limit, complete));
  }
};

template <class Barrier>
__global__ void step_with(typename Barrier::storage* storage, Steps steps) {
  take_steps(steps, [&](u32 step) { return Barrier{}.sync(*storage, step, steps.limit); });
}

// It has no deadline, and needs none: a cooperative launch that could hang is refused.
static __global__ void step_with_grid_sync(Steps steps) {
  const auto grid = cooperative_groups::this_grid();
  take_steps(steps, [&](u32) { return grid.sync(), true; });
}

static __global__ void step_with_library(grid_barrier::storage* storage, Steps steps) {
  grid_barrier barrier(*storage);
  take_steps(steps, [&](u32) { return barrier.sync(), true; });
}

// What lies between barrier `step` and the next, where a barrier is the end of a kernel.
static __global__ void step_once(Steps steps, u32 step) {
  if (!steps.is_poster()) return;
  if (step < steps.n) steps.post(step + 1);
  if (step > 0 && steps.read(step) == step) atomicAdd(steps.right_reads + blockIdx.x, 1U);
}

}  // namespace contend::bench
