// Device-wide histogram of integer keys, or of samples in even bins.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "contend/detail/core/count_keys.cuh"
#include "contend/detail/core/even_bins.cuh"
#include "contend/inputs.cuh"

namespace contend {

// Sets counts[b] to the number of keys equal to b, for each b in [0, bins). Other keys, negative
// ones among them, are ignored. With `temp` null it only sets `temp_bytes`. Otherwise it queues the
// work on `stream`, and neither allocates nor synchronises.
//
// Keys are integers of 8 to 64 bits. Counters are 32- or 64-bit integers, and must be able to hold
// n. inputs.cuh has ways to compute keys on the fly.
//
// Preconditions:
// - `keys` holds n items, `counts` holds `bins` and `temp` holds `temp_bytes`, in memory that the
//   current device can reach. The arrays need only their type's alignment, and `temp` none.
// - The three do not overlap, and nothing else uses `counts` or `temp` while it runs.
//
// Returns cudaErrorInvalidValue, and queues nothing, if n is negative or too large for a counter,
// `bins` is outside [1, 2^31], `temp_bytes` is too small, `counts` is null or overlaps `keys`, or n
// is positive and `keys` is null. Otherwise it returns the CUDA runtime's status.
template <class Keys, class Counter>
CONTEND_HIDDEN cudaError_t histogram(void* temp, std::size_t& temp_bytes, Keys keys, std::int64_t n,
                                     Counter* counts, std::int64_t bins,
                                     cudaStream_t stream = nullptr) {
  using Key = detail::ItemOf<Keys>;
  static_assert(std::is_integral_v<Key>, "keys are integers; other samples take an even_bins");
  // Narrow keys reach only the first bins.
  const int bits = detail::kComesApart<Keys> ? 31 : std::min(std::numeric_limits<Key>::digits, 31);
  const detail::KeyIsBin rule{static_cast<unsigned>(std::min(bins, std::int64_t{1} << bits))};
  return detail::count_bins({temp, temp_bytes}, keys, n, rule, counts, bins, stream);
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

namespace detail {

template <class Sample, class Bins>
auto rule_of(const Bins& bins) {
  using Bound = decltype(bins.lower);
  constexpr bool kWhole = std::is_integral_v<Sample>;
  static_assert((kWhole && sizeof(Sample) <= 8) || kCanAdd<Sample>,
                "samples are integers, __half, __nv_bfloat16, float or double");
  static_assert(std::is_same_v<Bound, float> || std::is_same_v<Bound, double> ||
                    (kWhole && std::is_integral_v<Bound> && sizeof(Bound) <= 8),
                "bounds are float or double, or integers if the samples are");
  using Rule = std::conditional_t<std::is_same_v<Sample, float> && std::is_same_v<Bound, float>,
                                  FloatBinRule, ExactBinRule<Sample>>;
  return Rule(static_cast<unsigned>(bins.count), bins.lower, bins.upper);
}

template <class Bins>
bool has_valid_bounds(const Bins& bins) {
  return std::isfinite(bins.lower) && std::isfinite(bins.upper) && bins.lower < bins.upper;
}

}  // namespace detail

// Sets counts[b] to the number of samples in bin b. A sample on an edge counts in the bin above it.
// NaN and samples outside [lower, upper) are ignored. Samples and edges are compared exactly.
//
// Samples are integers of 8 to 64 bits, __half, __nv_bfloat16, float or double. The preconditions
// and errors are those of the histogram of keys, with `bins.count` bins. It also returns
// cudaErrorInvalidValue unless both bounds are finite and lower < upper.
template <class Samples, class Counter, class Bound>
CONTEND_HIDDEN cudaError_t histogram(void* temp, std::size_t& temp_bytes, Samples samples,
                                     std::int64_t n, Counter* counts, even_bins_of<Bound> bins,
                                     cudaStream_t stream = nullptr) {
  using namespace detail;
  if (!has_valid_bounds(bins)) return cudaErrorInvalidValue;
  return count_bins({temp, temp_bytes}, samples, n, rule_of<ItemOf<Samples>>(bins), counts,
                    bins.count, stream);
}

// The same with float bounds.
template <class Samples, class Counter>
CONTEND_HIDDEN cudaError_t histogram(void* temp, std::size_t& temp_bytes, Samples samples,
                                     std::int64_t n, Counter* counts, even_bins bins,
                                     cudaStream_t stream = nullptr) {
  return histogram(temp, temp_bytes, samples, n, counts,
                   even_bins_of<float>{bins.count, bins.lower, bins.upper}, stream);
}

// Sets sums[b] to the sum of weights[i] over the samples in bin b. `bins` is an even_bins or an
// even_bins_of. The weights and `sums` are as the values and the output of scatter_add, and so are
// the errors.
template <summation kOrder = summation::any_order, class Samples, class Weights, class Sum,
          class Bins>
CONTEND_HIDDEN cudaError_t weighted_histogram(void* temp, std::size_t& temp_bytes, Samples samples,
                                              Weights weights, std::int64_t n, Sum* sums, Bins bins,
                                              cudaStream_t stream = nullptr) {
  using namespace detail;
  check_sum_types<ItemOf<Weights>, Sum>();
  if (!has_valid_bounds(bins)) return cudaErrorInvalidValue;
  const auto add = [&](void* part, std::size_t& bytes) {
    return scatter_values<kHasFixedOrder<kOrder, Sum>>({part, bytes}, samples,
                                                       rule_of<ItemOf<Samples>>(bins), weights, n,
                                                       AddTo<Sum>{sums}, bins.count, stream);
  };
  std::size_t needed = 0;
  CONTEND_TRY(add(nullptr, needed));
  Storage storage(temp, temp_bytes);
  void* part = storage.take<char>(needed);
  return storage.then([&] {
    if (sums == nullptr || !can_read(samples, n, sums, bins.count) ||
        !can_read(weights, n, sums, bins.count)) {
      return cudaErrorInvalidValue;
    }
    CONTEND_TRY(cudaMemsetAsync(sums, 0, bins.count * sizeof(Sum), stream));
    return add(part, needed);
  });
}

}  // namespace contend
