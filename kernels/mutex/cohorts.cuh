// Ways to use a lock that take account of the warp and the block.
#pragma once

#include "contend/detail/warp.cuh"
#include "mutex/locks.cuh"

namespace contend::bench {

// The critical section is inside the retry loop, so the lane that gets the lock never waits for the
// lanes of its warp that did not.
template <cuda::thread_scope Scope = kDevice>
struct TryInLoop {
  u32 word;

  template <class Section>
  __device__ bool run(const Sections& sections, Section section) {
    return spin_until(sections.limit, [&] { return try_under_lock<Scope>(word, section); });
  }
};

// Calls `step` in each of the `lanes`, one lane at a time.
template <class Step>
__device__ void lane_by_lane(u32 lanes, Step step) {
  for (u32 rest = lanes; rest != 0; rest &= rest - 1) {
    if (detail::lane_id() == detail::first_lane(rest)) step();
    __syncwarp(lanes);
  }
}

// One lane of a warp contends at a time, so 32 times fewer threads contend.
struct LanesInTurn : Plainly<ExchangeLock<>> {
  template <class Section>
  __device__ bool run(const Sections& sections, Section section) {
    bool ran = true;
    lane_by_lane(__activemask(), [&] { ran = Plainly::run(sections, section); });
    return ran;
  }
};

// The warp takes the lock once for all its lanes, which must all want the same one. The data then
// stays in one L1 cache, and the fences are paid once.
struct WarpCohort : ExchangeLock<> {
  template <class Section>
  __device__ bool run(const Sections& sections, Section section) {
    const u32 lanes = __activemask();
    const bool leads = detail::rank_in(lanes) == 0;
    if (!__all_sync(lanes, !leads || lock(sections.limit))) return false;
    __syncwarp(lanes);
    lane_by_lane(lanes, section);
    if (leads) unlock();
    return true;
  }
};

// The same for a block, all of whose threads must call it.
struct BlockCohort : ExchangeLock<> {
  template <class Section>
  __device__ bool run(const Sections& sections, Section section) {
    if (!__syncthreads_and(threadIdx.x != 0 || lock(sections.limit))) return false;
    for (u32 warp = 0; warp < blockDim.x / detail::kWarp; ++warp) {
      if (warp == threadIdx.x / detail::kWarp) lane_by_lane(detail::kAllLanes, section);
      __syncthreads();
    }
    if (threadIdx.x == 0) unlock();
    return true;
  }
};

}  // namespace contend::bench
