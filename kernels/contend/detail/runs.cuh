// Merges equal keys in a warp's row of vectors, so that they cost one update, not many.
#pragma once

#include "contend/detail/warp.cuh"

namespace contend::detail {

// All 32 lanes call it, each with N consecutive items. It moves amounts to the end of their run.
// Returns a bit for each item that still has one. Keys that do not repeat cost a shuffle and a
// vote.
template <int N, class Amount>
__device__ unsigned merge_runs(const unsigned (&keys)[N], Amount (&amounts)[N]) {
  constexpr unsigned kLast = 1U << (N - 1);
  unsigned live = kLast;
#pragma unroll
  for (int i = 1; i < N; ++i) {
    if (keys[i] == keys[i - 1]) {
      amounts[i] += amounts[i - 1];
    } else {
      live |= 1U << (i - 1);
    }
  }

  // A lane that is one run joins the lane before it, if that ends in the same key.
  const int lane = lane_id();
  const unsigned before = __shfl_up_sync(kAllLanes, keys[N - 1], 1);
  const unsigned joined = __ballot_sync(kAllLanes, live == kLast && lane > 0 && before == keys[0]);
  if (joined == 0) return live;
  if (joined == kAllLanes << 1) {
    amounts[N - 1] = warp_sum(amounts[N - 1]);
    return lane == kWarp - 1 ? live : live & ~kLast;
  }

  const int lanes_behind = __clz(~(joined << (kWarp - 1 - lane)));
#pragma unroll
  for (int step = 1; step < kWarp; step *= 2) {
    const Amount behind = __shfl_up_sync(kAllLanes, amounts[N - 1], step);
    if (step <= lanes_behind) amounts[N - 1] += behind;
  }
  return (joined >> lane & 2) != 0 ? live & ~kLast : live;
}

// Whether a few keys make up most of the warp's: many lanes then have their neighbour's key. A
// lane whose key will not be added passes false for `counts`.
__device__ inline bool is_crowded(unsigned key, bool counts) {
  constexpr int kLeastLanes = 8;
  const bool alike = key == __shfl_xor_sync(kAllLanes, key, 1);
  return __popc(__ballot_sync(kAllLanes, alike && counts)) >= kLeastLanes;
}

// Merges equal keys that are not neighbours. Of the lanes' i-th items, those with the first lane's
// key move their amounts to that lane, and then the same is done for the first other key. All 32
// lanes call it. `live` and the result have a bit for each item that has an amount.
template <int N>
__device__ unsigned merge_crowds(const unsigned (&keys)[N], unsigned (&amounts)[N], unsigned live) {
  constexpr int kCrowds = 2;
#pragma unroll
  for (int i = 0; i < N; ++i) {
    unsigned left = __ballot_sync(kAllLanes, live >> i & 1);
    for (int crowd = 0; crowd < kCrowds && __popc(left) > 4; ++crowd) {
      const int first = first_lane(left);
      const bool joins = keys[i] == __shfl_sync(kAllLanes, keys[i], first) && live >> i & 1;
      const unsigned sum = warp_sum(joins ? amounts[i] : 0);
      left &= ~__ballot_sync(kAllLanes, joins);
      if (lane_id() == first) {
        amounts[i] = sum;
      } else if (joins) {
        live &= ~(1U << i);
      }
    }
  }
  return live;
}

}  // namespace contend::detail
