// The exact rule for even bins. Edge e is the real number lower + e * (upper - lower) / bins. An
// estimate finds the edge nearest to a sample, and a comparison in double precision finds the side.
// Where rounding could have changed that answer, integers decide.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "contend/bin_guess.cuh"
#include "contend/detail/add.cuh"

namespace contend::detail {

// sign * magnitude * 2^exponent, which holds any finite double and any 64-bit integer.
struct Dyadic {
  std::uint64_t magnitude;
  int exponent;
  int sign;
};

template <class T>
__host__ __device__ Dyadic to_dyadic(T value) {
  if constexpr (std::is_unsigned_v<T>) {
    return {value, 0, 1};
  } else if constexpr (std::is_integral_v<T>) {
    const auto bits = static_cast<std::uint64_t>(value);
    return value < 0 ? Dyadic{0 - bits, 0, -1} : Dyadic{bits, 0, 1};
  } else {
    int exponent = 0;
    const double fraction = frexp(fabs(double{value}), &exponent);
    return {static_cast<std::uint64_t>(fraction * 0x1p53), exponent - 53, value < 0 ? -1 : 1};
  }
}

// The greatest power of two that divides `number`.
inline double unit_of(Dyadic number) {
  if (number.magnitude == 0) return INFINITY;
  return std::ldexp(static_cast<double>(number.magnitude & (0 - number.magnitude)),
                    number.exponent);
}

// Whether sample * bins >= lower * (bins - edge) + upper * edge, without rounding.
__host__ __device__ inline bool reaches_edge(Dyadic sample, Dyadic lower, Dyadic upper,
                                             std::int64_t bins, std::int64_t edge) {
  struct Term {
    __int128_t value;  // of 95 bits or fewer
    int exponent;
  };
  const auto times = [](Dyadic number, std::int64_t factor) {
    return Term{__int128_t{number.magnitude} * (number.sign * factor), number.exponent};
  };
  const auto sort = [](Term& low, Term& high) {
    if (low.exponent <= high.exponent) return;
    const Term was_low = low;
    low = high;
    high = was_low;
  };
  // The shift rounds down, which cannot take a sum of integers and a fraction across zero.
  const auto add = [](Term low, Term high) {
    const int shift = high.exponent - low.exponent;
    return Term{(low.value >> (shift < 127 ? shift : 127)) + high.value, high.exponent};
  };
  Term a = times(sample, bins);
  Term b = times(lower, edge - bins);
  Term c = times(upper, -edge);
  sort(a, b);
  sort(b, c);
  sort(a, b);
  return add(add(a, b), c).value >= 0;
}

// The last of the bins from `first` to `last` whose edge the sample reaches.
// Static, or separate compilation would give it more registers than its callers may have.
template <class Number>
static __host__ __device__ __noinline__ unsigned search_edges(Number sample, Dyadic lower,
                                                              Dyadic upper, unsigned bins,
                                                              unsigned first, unsigned last) {
  while (first < last) {
    const unsigned middle = last - (last - first) / 2;
    if (reaches_edge(to_dyadic(sample), lower, upper, bins, middle)) {
      first = middle;
    } else {
      last = middle - 1;
    }
  }
  return first;
}

template <class Sample>
class ExactBinRule {
  static constexpr bool kWhole = std::is_integral_v<Sample>;

 public:
  using Number = std::conditional_t<kWhole, Sample, double>;

  unsigned bins;

  // The bounds are finite, and lower < upper.
  template <class Bound>
  ExactBinRule(unsigned count, Bound lower, Bound upper)
      : bins(count), exact_lower_(to_dyadic(lower)), exact_upper_(to_dyadic(upper)) {
    double unit = std::min(unit_of(exact_lower_), unit_of(exact_upper_));
    long double origin = 0;
    if constexpr (kWhole) {
      static_assert(std::numeric_limits<long double>::digits >= 64, "it must hold any bound");
      using Limits = std::numeric_limits<Sample>;
      origin = std::max<long double>(std::ceil(static_cast<long double>(lower)), Limits::min());
      const auto last =
          std::min<long double>(std::ceil(static_cast<long double>(upper)) - 1, Limits::max());
      if (origin > last) return;
      first_ = static_cast<Sample>(origin);
      last_ = static_cast<Sample>(last);
      unit = std::min(unit, 1.0);
    } else {
      first_ = lower;
      last_ = std::nextafter(double{upper}, -HUGE_VAL);
    }
    lower_ = static_cast<double>(lower - origin);
    const auto top = static_cast<double>(upper - origin);
    count_ = count;
    width_ = top - lower_;
    scale_ = count_ / width_;
    scaled_lower_ = lower_ * count_;
    // No scaled edge is larger than this. Up to 2^52 units, nothing in them is rounded. Beyond
    // that, all the roundings together come to less than 2^-49 of it.
    const double largest = std::max(std::abs(lower_), std::abs(top)) * count_;
    tame_ = largest < 0x1p900 && width_ > 0x1p-900;
    doubt_ = largest < 0x1p52 * unit ? 0 : largest * 0x1p-49;
  }

  __device__ unsigned operator()(Sample sample) const {
    if constexpr (kWhole) {
      return locate(sample);
    } else {
      return locate(to_sum(sample));
    }
  }

  __host__ __device__ unsigned locate(Number sample) const {
    if (!(sample >= first_ && sample <= last_)) return bins;
    const double at = from_origin(sample);
    // Adding 2^52 rounds to a whole number, and leaves it in the low bits.
    const double rounded = fma(at - lower_, scale_, 0x1p52);
    std::uint64_t bits;
    memcpy(&bits, &rounded, sizeof(bits));
    const auto edge = static_cast<unsigned>(bits);
    // Both the sample and the edge are scaled by `bins`, so that nothing is divided.
    const double past_edge = fma(at, count_, -fma(rounded - 0x1p52, width_, scaled_lower_));
    if (tame_ && fabs(past_edge) >= doubt_) return past_edge < 0 ? edge - 1 : edge;
    return search_edges(sample, exact_lower_, exact_upper_, bins, tame_ && edge > 0 ? edge - 1 : 0,
                        tame_ && edge < bins ? edge : bins - 1);
  }

 private:
  // Integers are measured from the first one in the range, so that large ones keep their low bits.
  __host__ __device__ double from_origin(Number sample) const {
    if constexpr (kWhole) {
      using Word = std::conditional_t<sizeof(Sample) <= 4, unsigned, std::uint64_t>;
      return static_cast<double>(static_cast<Word>(sample) - static_cast<Word>(first_));
    } else {
      return sample;
    }
  }

  Dyadic exact_lower_;
  Dyadic exact_upper_;
  Number first_ = 1;  // the least and the greatest sample in the range, which may hold none
  Number last_ = 0;
  bool tame_ = false;  // whether the doubles below are safe from overflow and underflow
  double lower_ = 0;   // from the origin
  double count_ = 0;
  double width_ = 0;  // of the whole range
  double scale_ = 0;  // bins per unit
  double scaled_lower_ = 0;
  double doubt_ = 0;  // how far rounding can move `past_edge`
};

// The same rule for float samples and bounds. Only samples near an edge need double precision,
// which is slow on most GPUs.
class FloatBinRule {
 public:
  unsigned bins;

  FloatBinRule(unsigned count, float lower, float upper)
      : bins(count),
        lower_(lower),
        upper_(upper),
        guess_(count, lower, upper),
        exact_(count, lower, upper) {}

  __host__ __device__ unsigned operator()(float sample) const {
    if (!(sample >= lower_ && sample < upper_)) return bins;
    const auto guess = guess_(sample);
    return guess.is_sure ? guess.bin() : exact_.locate(sample);
  }

 private:
  float lower_;
  float upper_;
  bin_guess<float> guess_;
  ExactBinRule<float> exact_;
};

}  // namespace contend::detail
