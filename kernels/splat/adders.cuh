// The fixes for splatting that use that all lanes of a warp add to the same Gaussian.
#pragma once

#include "common/records.cuh"
#include "splat/backward.cuh"

namespace contend::bench {

// Common practice: five shuffles for each value, and then one lane adds all nine.
struct SumEachValue {
  static constexpr bool kNeedsWholeWarp = true;
  float* sums;

  __device__ void operator()(u32 gaussian, float (&gradients)[kGradients]) const {
#pragma unroll
    for (float& gradient : gradients) gradient = detail::warp_sum(gradient);
    if (detail::lane_id() != 0) return;
#pragma unroll
    for (int i = 0; i < kGradients; ++i) atomicAdd(sums + gaussian * kGradients + i, gradients[i]);
  }
};

// A lane keeps half of its values at each step, and sends the other half. That takes 12 shuffles in
// all, and leaves nine lanes with one sum each, for a single atomic instruction.
struct SumTransposed {
  static constexpr bool kNeedsWholeWarp = true;
  float* sums;

  __device__ void operator()(u32 gaussian, float (&g)[kGradients]) const {
    const int lane = detail::lane_id();
    const auto swap = [=](int step, float even, float odd) {
      const bool keeps_odd = (lane & step) != 0;
      return (keeps_odd ? odd : even) +
             __shfl_xor_sync(detail::kAllLanes, keeps_odd ? even : odd, step);
    };
    const float low = swap(2, swap(1, g[0], g[1]), swap(1, g[2], g[3]));
    const float high = swap(2, swap(1, g[4], g[5]), swap(1, g[6], g[7]));
    float last = g[8];
#pragma unroll
    for (int step = 1; step < 8; step *= 2) last = swap(step, last, last);
    const float of_half = swap(8, swap(4, low, high), last);
    const float sum = swap(16, of_half, of_half);
    if (lane < kGradients) atomicAdd(sums + gaussian * kGradients + lane, sum);
  }
};

// The library finds out for itself that the whole warp has one address, and then does the same.
struct WarpAddAsWholeWarp : WarpAddRecord {
  static constexpr bool kNeedsWholeWarp = true;
};

}  // namespace contend::bench
