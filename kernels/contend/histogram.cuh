// Device-wide histogram of integer keys, or of samples in even bins.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "contend/detail/clear.cuh"
#include "contend/detail/core/arguments.cuh"
#include "contend/detail/core/even_bins.cuh"
#include "contend/detail/engines/one_block.cuh"
#include "contend/detail/engines/packed_copy.cuh"
#include "contend/detail/engines/partitioned_counts.cuh"
#include "contend/detail/engines/shared_copy.cuh"
#include "contend/detail/histogram_cached.cuh"

namespace contend {
namespace detail {

// Byte keys come four times as fast as words, so each lane gets its own copy of the bins.
template <class Sample>
constexpr int kCopyColumns = sizeof(Sample) == 1 ? kWarp : 1;

// Below this, two passes and their flush cost more than the atomics that they save.
constexpr std::int64_t kLeastKeysToPartition = 1 << 22;

// A copy of more bins than this takes long to clear and flush, so it needs that many keys per bin.
constexpr std::int64_t kMostCheaplyCopiedBins = 1 << 15;
constexpr std::int64_t kLeastKeysPerCopiedBin = 8;

// `bin_of.bins` is how many of the `bins` a sample of this type can reach.
template <class Sample, class Rule, class Counter>
CONTEND_HIDDEN cudaError_t count_bins(void* temp, std::size_t& temp_bytes, const Sample* samples,
                                      std::int64_t n, Rule bin_of, Counter* counts,
                                      std::int64_t bins, cudaStream_t stream) {
  static_assert(std::is_integral_v<Counter> && (sizeof(Counter) == 4 || sizeof(Counter) == 8),
                "counters are 32- or 64-bit integers");
  if (n < 0 || bins < 1 || bins > kMostBins) return cudaErrorInvalidValue;
  // One bin could get every key.
  if (sizeof(Counter) == 4 && n > std::int64_t(std::numeric_limits<Counter>::max()))
    return cudaErrorInvalidValue;
  Device device;
  CONTEND_TRY(current_device(device));
  const bool copy_pays =
      bin_of.bins <= kMostCheaplyCopiedBins || n >= kLeastKeysPerCopiedBin * bin_of.bins;
  const auto fits = [&](std::size_t bytes) {
    return copy_pays && bytes <= std::size_t(device.shared_bytes);
  };
  const std::size_t plain_bytes = shared_copy_bytes<kCopyColumns<Sample>>(bin_of.bins);
  const bool halves_fit = fits(packed_copy_bytes<2>(bin_of.bins));
  const PartitionPlan<Sample> plan(n, bin_of.bins, device);
  // Narrow keys would grow by partitioning.
  const bool partition =
      sizeof(Sample) >= 4 && !halves_fit && plan.possible() && n >= kLeastKeysToPartition;

  const std::size_t needed = partition ? plan.temp_bytes() : 1;
  if (temp == nullptr) {
    temp_bytes = needed;
    return cudaSuccess;
  }
  if (temp_bytes < needed || counts == nullptr || (n > 0 && samples == nullptr) ||
      overlap(counts, bins, samples, n)) {
    return cudaErrorInvalidValue;
  }

  if (suits_one_block(n, bins)) {
    return launch(count_in_one_block<Sample, Rule, Counter>, {1, kCopyThreads}, stream, samples,
                  static_cast<unsigned>(n), bin_of, counts, static_cast<unsigned>(bins));
  }
  if constexpr (sizeof(Sample) >= 4) {
    // Such keys reach every bin, so it clears them all.
    if (partition) {
      return plan.run(temp, samples, n, bin_of, counts, n >= kLeastKeysToSample, device, stream);
    }
  }
  CONTEND_TRY(clear(counts, bins, device, stream));
  if (n == 0) return cudaSuccess;
  if (fits(plain_bytes)) {
    return launch(count_in_shared<kCopyColumns<Sample>, Sample, Rule, Counter>,
                  grid_of_copies<Sample>(n, plain_bytes, device), stream, samples, n, bin_of,
                  counts);
  }
  if constexpr (sizeof(Sample) >= 2) {
    if (fits(packed_copy_bytes<1>(bin_of.bins))) {
      return launch(n < kLeastKeysToSpread ? count_packed<1, true, Sample, Rule, Counter, false>
                                           : count_packed<1, true, Sample, Rule, Counter>,
                    grid_of_packed_copies<1, Sample>(n, bin_of.bins, device), stream, samples, n,
                    bin_of, counts);
    }
    if (halves_fit) return launch_halves(samples, n, bin_of, counts, device, stream);
  }
  if constexpr (sizeof(Sample) == 1 && std::is_same_v<Rule, KeyIsBin>) {
    return cudaErrorLaunchOutOfResources;  // no supported GPU has too little for byte keys
  } else {
    // Byte samples come here too, since even bins can spread their few values over any number.
    return launch_cached(samples, n, bin_of, counts, device, stream);
  }
}

}  // namespace detail

// Sets counts[b] to the number of keys equal to b, for each b in [0, bins). Other keys, negative
// ones among them, are ignored. With `temp` null it only sets `temp_bytes`. Otherwise it queues the
// work on `stream`, and neither allocates nor synchronises.
//
// Keys are integers of 8 to 64 bits. Counters are 32- or 64-bit integers, and must be able to hold
// n.
//
// Preconditions:
// - `keys` holds n items, `counts` holds `bins` and `temp` holds `temp_bytes`, in memory that the
//   current device can reach. The arrays need only their type's alignment, and `temp` none.
// - The three do not overlap, and nothing else uses `counts` or `temp` while it runs.
//
// Returns cudaErrorInvalidValue, and queues nothing, if n is negative or too large for a counter,
// `bins` is outside [1, 2^31], `temp_bytes` is too small, `counts` is null or overlaps `keys`, or n
// is positive and `keys` is null. Otherwise it returns the CUDA runtime's status.
template <class Key, class Counter>
CONTEND_HIDDEN cudaError_t histogram(void* temp, std::size_t& temp_bytes, const Key* keys,
                                     std::int64_t n, Counter* counts, std::int64_t bins,
                                     cudaStream_t stream = nullptr) {
  static_assert(std::is_integral_v<Key>, "keys are integers; other samples take an even_bins");
  const std::int64_t reach = std::int64_t{1} << std::min(std::numeric_limits<Key>::digits, 31);
  const detail::KeyIsBin rule{static_cast<unsigned>(std::min(bins, reach))};
  return detail::count_bins(temp, temp_bytes, keys, n, rule, counts, bins, stream);
}

// `count` bins of equal width that cover [lower, upper). Edge b is the real number
// lower + b * (upper - lower) / count, and bin b holds the samples from edge b up to, but not
// including, edge b + 1.
struct even_bins {
  std::int64_t count;
  float lower;
  float upper;
};

// The same with bounds that a float cannot hold. `Bound` is float or double, or for integer samples
// any integer type too. It need not be the samples' type.
template <class Bound>
struct even_bins_of {
  std::int64_t count;
  Bound lower;
  Bound upper;
};

// Sets counts[b] to the number of samples in bin b. A sample on an edge counts in the bin above it.
// NaN and samples outside [lower, upper) are ignored. Samples and edges are compared exactly.
//
// Samples are integers of 8 to 64 bits, __half, __nv_bfloat16, float or double. The preconditions
// and errors are those of the histogram of keys, with `bins.count` bins. It also returns
// cudaErrorInvalidValue unless both bounds are finite and lower < upper.
template <class Sample, class Counter, class Bound>
CONTEND_HIDDEN cudaError_t histogram(void* temp, std::size_t& temp_bytes, const Sample* samples,
                                     std::int64_t n, Counter* counts, even_bins_of<Bound> bins,
                                     cudaStream_t stream = nullptr) {
  constexpr bool kWhole = std::is_integral_v<Sample>;
  static_assert((kWhole && sizeof(Sample) <= 8) || detail::kCanAdd<Sample>,
                "samples are integers, __half, __nv_bfloat16, float or double");
  static_assert(std::is_same_v<Bound, float> || std::is_same_v<Bound, double> ||
                    (kWhole && std::is_integral_v<Bound> && sizeof(Bound) <= 8),
                "bounds are float or double, or integers if the samples are");
  if (!std::isfinite(bins.lower) || !std::isfinite(bins.upper) || bins.lower >= bins.upper) {
    return cudaErrorInvalidValue;
  }
  using Rule = std::conditional_t<std::is_same_v<Sample, float> && std::is_same_v<Bound, float>,
                                  detail::FloatBinRule, detail::ExactBinRule<Sample>>;
  const Rule rule(static_cast<unsigned>(bins.count), bins.lower, bins.upper);
  return detail::count_bins(temp, temp_bytes, samples, n, rule, counts, bins.count, stream);
}

// The same with float bounds.
template <class Sample, class Counter>
CONTEND_HIDDEN cudaError_t histogram(void* temp, std::size_t& temp_bytes, const Sample* samples,
                                     std::int64_t n, Counter* counts, even_bins bins,
                                     cudaStream_t stream = nullptr) {
  return histogram(temp, temp_bytes, samples, n, counts,
                   even_bins_of<float>{bins.count, bins.lower, bins.upper}, stream);
}

}  // namespace contend
