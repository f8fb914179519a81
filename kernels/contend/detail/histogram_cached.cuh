// Global atomics behind a cache of hot keys, with runs merged. It takes any number of bins and
// needs no temporary storage. It wins on any skew, and on uniform keys matches plain atomics.
#pragma once

#include "contend/detail/core/bins.cuh"
#include "contend/detail/engines/hot_cache.cuh"
#include "contend/detail/engines/runs.cuh"
#include "contend/detail/engines/short_input.cuh"
#include "contend/detail/engines/slices.cuh"
#include "contend/detail/read.cuh"

namespace contend::detail {

template <class Counter>
struct SpillCount {
  Counter* counts;
  __device__ void operator()(unsigned bin, unsigned count) const { add_count(counts + bin, count); }
};

template <class Sample, class Rule>
struct SamplesToCount {
  const Sample* samples;
  Rule key_of;

  __device__ Sample load(unsigned i) const { return samples[i]; }
  __device__ static unsigned amount_of(Sample) { return 1; }
};

template <class Counter>
using CountCache = HotCache<unsigned, SpillCount<Counter>>;

template <class Sample, class Counter>
CachePlan plan_count_cache(std::int64_t n, const Device& device) {
  return plan_cache<CountCache<Counter>>(n, kLoadsInFlight * kItemsPerLoad<Sample>, device);
}

template <class Sample, class Rule, class Counter>
__device__ void count_with_cache(const Sample* samples, std::int64_t n, Rule bin_of,
                                 Counter* counts, int slot_bits) {
  constexpr int N = kItemsPerLoad<Sample>;
  const CountCache<Counter> cache(slot_bits, bin_of.bins, {counts});
  wait_for_previous_kernel();
  bool uses_spares = false;
  const auto on_vector = [&](const Vector<Sample, N>& vector, int row) {
    auto [bins, amounts] = bin_each(vector, bin_of);
    if (row == 0) uses_spares = cache.needs_spares(bins, bin_of.bins);
    const bool has_run = bins[0] == bins[1] || (N > 2 && bins[N / 2 - 1] == bins[N / 2]);
    if (!uses_spares && !__any_sync(kAllLanes, has_run)) {
      // The hardware merges a warp's adds of the constant 1, wherever the equal keys are.
      return cache.template add_each<false>(bins, amounts, kAllLanes, bin_of.bins);
    }
    const unsigned live = merge_runs(bins, amounts);
    if (uses_spares) {
      cache.template add_each<true>(bins, amounts, live, bin_of.bins);
    } else {
      cache.template add_each<false>(bins, amounts, live, bin_of.bins);
    }
  };
  read_vectors(samples, n, on_vector, [&](Sample sample) {
    if (const unsigned bin = bin_of(sample); bin < bin_of.bins) cache.add(bin, 1);
  });
  cache.flush();
}

template <class Sample, class Rule, class Counter>
CONTEND_HIDDEN __global__ void __launch_bounds__(kCacheThreads, 1)
    count_through_cache(const Sample* samples, std::int64_t n, Rule bin_of, Counter* counts,
                        int slot_bits, Slicing slicing) {
  slicing.for_each(samples, n, bin_of, counts, [&](const Slice<Rule>& slice) {
    count_with_cache(samples, n, slice, counts + slice.first, slot_bits);
  });
}

template <class Sample, class Rule, class Counter>
CONTEND_HIDDEN cudaError_t launch_cached(const Sample* samples, std::int64_t n, Rule bin_of,
                                         Counter* counts, const Device& device,
                                         cudaStream_t stream) {
  if (is_short(n, device)) {
    return launch_short<unsigned>(SamplesToCount<Sample, Rule>{samples, bin_of}, n, bin_of.bins,
                                  SpillCount<Counter>{counts}, Start::early, device, stream);
  }
  auto [grid, slot_bits] = plan_count_cache<Sample, Counter>(n, device);
  grid.start = Start::early;
  return launch(count_through_cache<Sample, Rule, Counter>, grid, stream, samples, n, bin_of,
                counts, slot_bits,
                Slicing(n, sizeof(Sample), bin_of.bins, sizeof(Counter), device));
}

}  // namespace contend::detail
