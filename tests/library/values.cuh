// Values whose sums round, and how far a result is from the double sum.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

namespace contend::test {

template <class Value>
std::vector<double> as_doubles(const std::vector<Value>& values) {
  return {values.begin(), values.end()};
}

// From 0 to `most`.
template <class Value>
std::vector<Value> fractions(std::int64_t n, double most, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Value> values(n);
  for (Value& value : values) value = Value(static_cast<float>(random() * 0x1p-32 * most));
  return values;
}

// Infinite if a result is NaN.
inline double worst_relative_error(const std::vector<double>& found,
                                   const std::vector<double>& expected) {
  double worst = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const double error = std::abs(found.at(i) / expected[i] - 1);
    worst = std::isnan(error) ? INFINITY : std::max(worst, error);
  }
  return worst;
}

}  // namespace contend::test
