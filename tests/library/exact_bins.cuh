// The reference for even bins: long arithmetic on whole multiples of the least double.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

namespace contend::test {

template <class T>
long double widen(T value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else {
    return static_cast<float>(value);
  }
}

// A sum of products, without rounding.
class ExactSum {
 public:
  void add(long double number, std::int64_t factor) {
    int exponent = 0;
    const auto mantissa =
        static_cast<std::uint64_t>(std::frexp(std::abs(number), &exponent) * 0x1p64L);
    const int bit = exponent + kBias;
    const __int128_t product = __int128_t{mantissa} * (number < 0 ? -factor : factor);
    digits_[bit / kDigitBits] += product * (1 << bit % kDigitBits);
  }

  bool negative() const {
    __int128_t carry = 0;
    for (const __int128_t digit : digits_) carry = (carry + digit) >> kDigitBits;
    return carry < 0;
  }

 private:
  static constexpr int kBias = 1080;
  static constexpr int kDigitBits = 24;
  std::array<__int128_t, 2 * kBias / kDigitBits> digits_{};
};

// Returns bins.count for a sample that has no bin.
template <class Bins>
std::int64_t exact_bin(long double sample, Bins bins) {
  const long double lower = bins.lower;
  const long double upper = bins.upper;
  if (!(sample >= lower && sample < upper)) return bins.count;
  const auto below = [&](std::int64_t edge) {
    ExactSum sum;
    sum.add(sample, bins.count);
    sum.add(lower, edge - bins.count);
    sum.add(upper, -edge);
    return sum.negative();
  };
  auto bin = static_cast<std::int64_t>((sample - lower) / (upper - lower) * bins.count);
  while (below(bin)) --bin;
  while (!below(bin + 1)) ++bin;
  return bin;
}

// Every value of a narrow type. Of a wide one, its extremes, values on and beside edges, and values
// between them.
template <class Sample, class Bins>
std::vector<Sample> telling_samples(Bins bins, int edges, std::mt19937_64& random) {
  std::vector<Sample> samples;
  if constexpr (sizeof(Sample) <= 2) {
    for (unsigned bits = 0; bits < 1U << 8 * sizeof(Sample); ++bits) {
      std::memcpy(static_cast<void*>(&samples.emplace_back()), &bits, sizeof(Sample));
    }
  } else {
    using Limits = std::numeric_limits<Sample>;
    samples = {0,
               Limits::lowest(),
               Limits::max(),
               Limits::denorm_min(),
               Limits::infinity(),
               Limits::quiet_NaN()};
    const long double width = (widen(bins.upper) - widen(bins.lower)) / bins.count;
    for (int i = 0; i < edges; ++i) {
      const std::int64_t chosen[] = {0, bins.count, bins.count / 2};
      const long double edge = bins.lower + width * (i < 3 ? chosen[i] : random() % bins.count);
      for (const long double place : {edge, edge + width * (random() * 0x1p-64L)}) {
        if (place <= Limits::lowest() || place + 1 >= Limits::max()) continue;
        const auto at = static_cast<Sample>(place);
        if constexpr (Limits::is_integer) {
          samples.insert(samples.end(), {Sample(at - 1), at, Sample(at + 1)});
        } else {
          samples.insert(samples.end(), {std::nextafter(at, Limits::lowest()), at,
                                         std::nextafter(at, Limits::max())});
        }
      }
    }
  }
  return samples;
}

}  // namespace contend::test
