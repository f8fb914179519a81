// The textbook histograms of float samples in even bins, with or without weights.
#pragma once

#include <type_traits>

#include "common/index.cuh"
#include "histogram/baselines.cuh"

namespace contend::bench {

// `Total` is u32 to count the samples, or float to sum their weights.
template <class Total>
struct SamplesToBin {
  // One multiplication finds the bin. It may be wrong for a sample very near an edge.
  __device__ void add_to(Total* totals, i64 i) const {
    const float sample = samples[i];
    if (!(sample >= lower && sample < upper)) return;
    Total* total = totals + min(static_cast<u32>((sample - lower) * bins_per_unit), bins - 1);
    if constexpr (std::is_integral_v<Total>) {
      atomicAdd(total, 1U);
    } else {
      atomicAdd(total, weights[i]);
    }
  }

  const float* samples;
  const float* weights;
  float lower;
  float upper;
  float bins_per_unit;
  u32 bins;
};

template <class Total>
__global__ void bin_with_global_atomics(SamplesToBin<Total> input, i64 first, i64 end,
                                        Total* totals) {
  for (i64 i = first + thread_index(); i < end; i += thread_count()) input.add_to(totals, i);
}

// A float add in shared memory is a compare-and-swap loop, so a hot bin slows the weighted form.
template <class Total>
__global__ void bin_in_block_copy(SamplesToBin<Total> input, i64 first, i64 end, Total* totals) {
  with_block_copy(totals, input.bins, [&](Total* copy) {
    for (i64 i = first + thread_index(); i < end; i += thread_count()) input.add_to(copy, i);
  });
}

}  // namespace contend::bench
