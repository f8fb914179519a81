// How far an array is from the one that a reference kernel made, element by element.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "common/index.cuh"
#include "harness/mismatch.hpp"
#include "own/agreement.hpp"

struct __half;         // NOLINT(bugprone-reserved-identifier): CUDA's name
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

namespace contend::bench {

// The relative error that rounding may cause even where the reference gives the same bits on every
// run. Integers must be exact. Negative for a type that cannot be compared.
template <class T>
constexpr double kRounding = std::is_integral_v<T> && !std::is_same_v<T, bool> ? 0 : -1;
template <>
inline constexpr double kRounding<double> = 1e-12;
template <>
inline constexpr double kRounding<float> = 1e-5;
template <>
inline constexpr double kRounding<__half> = 2e-3;
template <>
inline constexpr double kRounding<__nv_bfloat16> = 1.6e-2;

// A 16-bit float as a float, and any other number as it is.
template <class T>
CONTEND_ANYWHERE auto as_built_in(T value) {
  return static_cast<std::conditional_t<std::is_arithmetic_v<T>, T, float>>(value);
}

template <class T>
CONTEND_ANYWHERE double absolute_value(T value) {
  return std::fabs(static_cast<double>(as_built_in(value)));
}

// Zero only for the same number, or two NaNs. Otherwise a NaN is infinitely far from anything.
template <class T>
CONTEND_ANYWHERE double squared_distance(T one, T other) {
  if (as_built_in(one) == as_built_in(other)) return 0;
  if (std::isnan(absolute_value(one)) && std::isnan(absolute_value(other))) return 0;
  const double gap = static_cast<double>(as_built_in(one)) - as_built_in(other);
  return std::isnan(gap) ? HUGE_VAL : std::fmax(gap * gap, DBL_MIN);
}

// An element's *size* is what its error is relative to: its value, or how much the reference
// changed it if that is less. So a large initial value cannot hide a missing update.
template <class T>
CONTEND_ANYWHERE double squared_size(T expected, T initial) {
  const double value = std::fmax(absolute_value(expected) * absolute_value(expected), DBL_MIN);
  return std::fmin(value, squared_distance(expected, initial));
}

// What the reference did to the elements that it changed to a finite value.
struct WrittenValues {
  // Nothing if there is no such element.
  template <class T>
  static std::optional<WrittenValues> in(const std::vector<T>& expected,
                                         const std::vector<T>& initial) {
    // Of the elements whose magnitude is below `bound`.
    const auto below = [&](double bound) -> std::optional<WrittenValues> {
      double count = 0;
      double largest = 0;
      double values = 0;
      double sizes = 0;
      for (std::size_t i = 0; i < expected.size(); ++i) {
        const double value = absolute_value(expected[i]);
        if (!(value < bound) || squared_distance(expected[i], initial[i]) == 0) continue;
        ++count;
        largest = std::max(largest, value);
        values += value * value;
        sizes += squared_size(expected[i], initial[i]);
      }
      if (count == 0) return {};
      return WrittenValues{largest, sizes / count, std::fmax(1, std::sqrt(values / sizes))};
    };
    const auto all = below(HUGE_VAL);
    if (!all) return {};
    // The largest value may be a marker, so it is left out unless there is no other.
    const WrittenValues rest = below(all->largest).value_or(*all);
    return WrittenValues{all->largest, rest.mean_squared_size, rest.values_over_sizes};
  }

  double largest = 0;  // in magnitude
  double mean_squared_size = 0;
  double values_over_sizes = 1;  // their norms; above 1 for small updates of large values
};

// One element's part in an OutputSum.
template <class T>
struct OutputTerm {
  CONTEND_ANYWHERE double operator()(i64 i) const {
    const double error = squared_distance(found[i], expected[i]);
    if (sum == OutputSum::squared_errors) return error;
    const double size = squared_size(expected[i], initial[i]);
    if (sum == OutputSum::gross_errors)
      return 4 * error > std::fmax(size, written.mean_squared_size);
    // A marker for "no value", such as FLT_MAX or NaN, would hide any error elsewhere.
    const bool may_be_marker = !(absolute_value(expected[i]) < written.largest);
    return may_be_marker && error == 0 ? 0 : size;
  }

  OutputSum sum;
  const T* found;
  const T* expected;
  const T* initial;
  WrittenValues written;
};

// "17 of 1000 elements differ. The largest error is at index 5, which is 3, not 4"
template <class T>
std::string describe_errors(const std::vector<T>& found, const std::vector<T>& expected) {
  const auto error = [&](std::size_t i) { return squared_distance(found[i], expected[i]); };
  std::size_t differing = 0;
  std::size_t worst = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (error(i) > 0) ++differing;
    if (error(i) > error(worst)) worst = i;
  }
  return exactly(differing) + " of " + exactly(found.size()) +
         " elements differ. The largest error is at index " + exactly(worst) + ", which " +
         is_not(as_built_in(found[worst]), as_built_in(expected[worst]));
}

}  // namespace contend::bench
