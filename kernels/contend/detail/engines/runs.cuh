// Merges runs of equal keys in a warp's row of vectors, so that a run costs one update, not many.
#pragma once

#include "contend/detail/core/operation.cuh"

namespace contend::detail {

// All 32 lanes call it, each with N consecutive items. It moves amounts to the end of their run.
// Returns a bit for each item that still has one. Keys that do not repeat cost a shuffle and a
// vote.
template <int N, class Amount, class Op = Add>
__device__ unsigned merge_runs(const unsigned (&keys)[N], Amount (&amounts)[N], Op combine = {}) {
  constexpr unsigned kLast = 1U << (N - 1);
  unsigned live = kLast;
#pragma unroll
  for (int i = 1; i < N; ++i) {
    if (keys[i] == keys[i - 1]) {
      amounts[i] = combine(amounts[i], amounts[i - 1]);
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
    amounts[N - 1] = Op::in_warp(amounts[N - 1]);
    return lane == kWarp - 1 ? live : live & ~kLast;
  }

  const int lanes_behind = __clz(~(joined << (kWarp - 1 - lane)));
#pragma unroll
  for (int step = 1; step < kWarp; step *= 2) {
    const Amount behind = __shfl_up_sync(kAllLanes, amounts[N - 1], step);
    if (step <= lanes_behind) amounts[N - 1] = combine(amounts[N - 1], behind);
  }
  return (joined >> lane & 2) != 0 ? live & ~kLast : live;
}

}  // namespace contend::detail
