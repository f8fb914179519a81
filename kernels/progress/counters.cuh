// Six ways to write `++counter`. They use only what the lockstep target has: the old atomics and
// __threadfence. See lockstep.cu.
#pragma once

#include "progress/counting.cuh"

namespace contend::bench {

// Threads read the same old value, and all but one of their updates are lost.
extern "C" __global__ void no_lock(Counting c) { ++*c.counter; }

// Deadlocks under lockstep scheduling. The lane that gets the lock waits at the end of the loop for
// the other lanes of its warp, and they wait for it to unlock.
extern "C" __global__ void spin_then_work(Counting c) {
  if (c.spin_for_lock()) c.count_and_unlock();
}

// Nothing keeps the counter's load after the lock, or its store before the unlock.
extern "C" __global__ void no_fences(Counting c) {
  Patience patience(c.limit);
  for (volatile bool done = false; !done && !patience.exhausted();) {
    if (atomicCAS(c.lock, 0, 1) == 0) {
      ++*c.counter;
      atomicExch(c.lock, 0);
      done = true;
    }
  }
}

// The winner works and unlocks before the warp comes together again. `done` is volatile so that
// the compiler cannot move the work out of the loop, which would make this spin_then_work.
extern "C" __global__ void try_in_loop(Counting c) {
  Patience patience(c.limit);
  for (volatile bool done = false; !done && !patience.exhausted();) {
    if (atomicCAS(c.lock, 0, 1) == 0) {
      c.count_and_unlock();
      done = true;
    }
  }
}

// No two lanes of a warp ever contend.
extern "C" __global__ void lanes_in_turn(Counting c) {
  for (u32 lane = 0; lane < 32; ++lane) {
    if (threadIdx.x % 32 == lane && c.spin_for_lock()) c.count_and_unlock();
    __syncwarp();
  }
}

// One lane locks for the warp, whose lanes then count in turn.
extern "C" __global__ void warp_cohort(Counting c) {
  const bool leads = threadIdx.x % 32 == 0;
  if (!__all_sync(~0U, !leads || c.spin_for_lock())) return;
  __threadfence();
  for (u32 lane = 0; lane < 32; ++lane) {
    __syncwarp();
    if (threadIdx.x % 32 == lane) ++*c.counter;
  }
  __threadfence();
  __syncwarp();
  if (leads) atomicExch(c.lock, 0);
}

// A grid barrier by hand. Blocks that are not yet resident cannot arrive until a resident one
// leaves, and none leaves before they arrive.
extern "C" __global__ void hand_made_barrier(Counting c) {
  if (threadIdx.x == 0 && *static_cast<volatile u32*>(c.limit.aborted) == 0) {
    const volatile u32& arrived = *c.lock;
    atomicAdd(c.lock, 1U);
    if (spin_until(c.limit, [&] { return arrived == gridDim.x; })) atomicAdd(c.counter, 1U);
  }
  __syncthreads();
}

}  // namespace contend::bench
