// One thread works while others wait for it. The kernel ends when the last has noticed.
#pragma once

#include "common/atomic.cuh"
#include "common/patience.cuh"
#include "contend/detail/warp.cuh"

namespace contend::bench {

enum class Place { warp, sm, other_sms };

struct Crowd {
  Place place;
  u32 size;  // waiting threads in the worker's warp, in its block, or in each other block

  // The worker is thread 0 of block 0.
  __device__ bool includes_this_thread() const {
    if (place == Place::other_sms) return blockIdx.x > 0 && threadIdx.x < size;
    return blockIdx.x == 0 && threadIdx.x - (place == Place::warp ? 1 : 32) < size;
  }
};

// `steps` and `near_flag` share a cache line.
struct alignas(128) Bench {
  u32 steps;
  u32 near_flag;
  alignas(128) u32 state;
  u32 started;
  u32 released;  // waiters that saw the flag
  u64 polls;     // the most by any one
};

// A step needs both things that spinners take: issue slots, and a trip to the L2 cache.
constexpr u32 kChurnPerStep = 32;

__host__ __device__ inline u32 next_state(u32 state, u32 step) {
  return churn(state + step, kChurnPerStep);
}

static __global__ void __launch_bounds__(1024)
    work_among_spinners(Bench* bench, u32* flag, u32 steps, u32 zero, Crowd crowd, u32 sleep_ns,
                        SpinLimit limit) {
  // All is relaxed: the flag hands no data over.
  if (thread_index() == 0) {
    // A warp could otherwise run the worker's branch to its end before the spinners' ever starts.
    const u32 spinners = crowd.size * max(1, gridDim.x - 1);
    if (!spin_until(limit, [&] { return atomic(bench->started).load(kRelaxed) == spinners; }))
      return;
    u32 state = 0;
    for (u32 i = 0; i < steps; ++i) {
      // The address depends on the state, so that a step cannot start before the previous one has
      // ended.
      state = next_state(state, atomicAdd(&bench->steps + (state & zero), 1U));
    }
    bench->state = state;
    atomic(*flag).store(1, kRelaxed);
  } else if (crowd.includes_this_thread()) {
    atomicAdd(&bench->started, 1U);
    u32 polls = 0;
    const bool released = spin_until(limit, [&] {
      ++polls;
      if (sleep_ns > 0) __nanosleep(sleep_ns);
      return atomic(*flag).load(kRelaxed) != 0;
    });
    if (released) atomicAdd(&bench->released, 1U);
    if (detail::rank_in(__activemask()) == 0) atomicMax(&bench->polls, u64{polls});
  }
}

}  // namespace contend::bench
