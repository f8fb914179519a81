// The float samples of the `histogram` family, their check, and the strategies' forms for them.
#pragma once

#include <cub/device/device_histogram.cuh>

#include "contend/histogram.cuh"
#include "histogram/even_bins.cuh"
#include "support/each.cuh"
#include "support/key_rules.hpp"
#include "support/keys.hpp"

namespace contend::bench::histogram_family {

// The bins cover [-kBound, kBound). A float cannot hold this decimal exactly.
constexpr float kBound = 0.1F;
// With more, too little of a bin is far enough from its edges.
constexpr i64 kMostEvenBins = 1 << 18;

// By the axis `samples`, they are uniform, or 90% of them are zero, which is an edge of the bins.
// Each is drawn inside a bin that was chosen first, so the answer needs no rule for edges.
struct SampleRule {
  static constexpr u32 kZeroPercent = 90;
  static constexpr u64 kPlaceSeed = 13;

  __device__ bool is_zero(i64 i) const {
    return mostly_zero && random_below(kPaddingSeed, i, 100) < kZeroPercent;
  }
  __device__ u32 bin(i64 i) const {
    return is_zero(i) ? bins / 2 : random_below(kKeySeed, i, bins);
  }

  // The peers' float arithmetic misplaces a sample by up to 3 * 2^-24 of the range, so the samples
  // other than zero stay further than that from every edge.
  __device__ float sample(i64 i) const {
    if (is_zero(i)) return 0;
    const float margin = static_cast<float>(bins) * 0x1p-22F;
    const double place = bin(i) + double{random_between(kPlaceSeed, i, margin, 1 - margin)};
    return static_cast<float>((2 * place / bins - 1) * kBound);
  }

  u32 bins;
  bool mostly_zero;
};

// `Total` is u32 for op:count, and float for op:sum, which adds a weight for each sample.
template <class Total>
struct Samples : Workload {
  static constexpr bool kWeighted = std::is_same_v<Total, float>;
  static constexpr i64 kFloatsPerLine = 32;

  explicit Samples(const Axes& axes)
      : rule{u32(axes.number("bins")), axes.is("samples", "mostly_zero")},
        first_weight(ceil_div(axes.number("n"), kFloatsPerLine) * kFloatsPerLine),
        input(first_weight * (kWeighted ? 2 : 1)),
        totals(rule.bins, kContended) {
    items = axes.number("n");
    bytes = items * sizeof(float) * (kWeighted ? 2 : 1);
    if (rule.bins > 256) placements = kPlacements;
    input.clear();
    expected = converted<Total>(fill_input());
  }

  void reset() override { totals.poison(); }
  Check verify() override { return check_equal(totals, expected, "bins"); }

  // Returns each bin's total. The weights are small whole numbers, whose sums are exact.
  DeviceArray<int> fill_input() const {
    const DeviceArray<int> sums(rule.bins);
    sums.clear();
    for_each_index(items, [to = sums.data(), samples = samples(), weights = weights(),
                           weighted = kWeighted, rule = rule] __device__(i64 i) {
      const int weight = weighted ? whole_value<float>(i) : 1;
      samples[i] = rule.sample(i);
      if (weighted) weights[i] = static_cast<float>(weight);
      atomicAdd(to + rule.bin(i), weight);
    });
    return sums;
  }

  float* samples() const { return input.data(); }
  float* weights() const { return kWeighted ? input.data() + first_weight : nullptr; }

  SampleRule rule;
  i64 first_weight;  // in whole lines, so that the weights are aligned as an array's would be
  DeviceArray<float>
      input;  // the samples and then the weights, so that the ceiling reads one array
  DeviceArray<Total> totals;
  DeviceArray<Total> expected;
};

template <class Total>
Launch binning(Samples<Total>& w, void (*kernel)(SamplesToBin<Total>, i64, i64, Total*),
               const Grid& grid) {
  const u32 bins = w.rule.bins;
  const SamplesToBin<Total> input{
      w.samples(), w.weights(), -kBound, kBound, static_cast<float>(bins) / (2 * kBound), bins};
  const auto add = [=, &w](i64 first, i64 end) {
    launch(kernel, grid, input, first, end, w.totals.data());
  };
  return preceded_by([&w] { w.totals.clear(); }, {in_pieces(w.items, kLeastPiece, add)});
}

template <class Total>
Launch samples_in_global(Samples<Total>& w) {
  const auto kernel = bin_with_global_atomics<Total>;
  return binning(w, kernel, resident_grid(kernel, 256));
}

template <class Total>
Launch samples_in_block_copy(Samples<Total>& w) {
  const auto kernel = bin_in_block_copy<Total>;
  return binning(w, kernel, resident_grid(kernel, 1024, w.totals.bytes()));
}

inline Launch samples_by_cub(Samples<u32>& w) {
  return with_temp_storage([&w](void* temp, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(
        temp, bytes, static_cast<const float*>(w.samples()), w.totals.data(),
        static_cast<int>(w.rule.bins) + 1, -kBound, kBound, static_cast<int>(w.items), stream());
  });
}

// Leaves out the last `kDropped` samples.
template <i64 kDropped, class Total>
Launch samples_by_library(Samples<Total>& w) {
  return with_temp_storage([&w](void* temp, std::size_t& bytes) {
    const float* samples = w.samples();
    const i64 n = w.items - kDropped;
    const even_bins bins{w.rule.bins, -kBound, kBound};
    if constexpr (Samples<Total>::kWeighted) {
      return weighted_histogram(temp, bytes, samples, static_cast<const float*>(w.weights()), n,
                                w.totals.data(), bins, stream());
    } else {
      return contend::histogram(temp, bytes, samples, n, w.totals.data(), bins, stream());
    }
  });
}

}  // namespace contend::bench::histogram_family
