// Small facts and sums of a warp.
#pragma once

#include <cstdint>

namespace contend::detail {

constexpr int kWarp = 32;
constexpr unsigned kAllLanes = 0xFFFFFFFFU;

// From the hardware, so that it holds for blocks of any dimensions.
__device__ inline int lane_id() {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

// How many of `lanes` are below this one.
__device__ inline int rank_in(unsigned lanes) { return __popc(lanes & ((1U << lane_id()) - 1)); }

__device__ inline int first_lane(unsigned lanes) { return __ffs(static_cast<int>(lanes)) - 1; }

// Those of the `active` lanes that pass the same address.
__device__ inline unsigned lanes_sharing(unsigned active, const void* address) {
  return __match_any_sync(active, reinterpret_cast<std::uintptr_t>(address));
}

// The sum over all 32 lanes, in each of them.
template <class T>
__device__ T warp_sum(T value) {
  for (int step = kWarp / 2; step > 0; step /= 2) value += __shfl_xor_sync(kAllLanes, value, step);
  return value;
}

// The sum over this lane and those below it. All 32 lanes call it.
template <class T>
__device__ T warp_inclusive_sum(T value) {
  const int lane = lane_id();
  for (int step = 1; step < kWarp; step *= 2) {
    const T below = __shfl_up_sync(kAllLanes, value, step);
    if (lane >= step) value += below;
  }
  return value;
}

}  // namespace contend::detail
