// The input of the `reduce` family, and its check.
#pragma once

#include "harness/axes.hpp"
#include "reduce/figures.cuh"
#include "support/each.cuh"

namespace contend::bench {

// Errors are whole and never zero, so the sums are exact and any lost add shows in its figure.
__device__ inline int error_of(i64 i) {
  constexpr u64 kSeed = 5;
  return 2 * static_cast<int>(random_below(kSeed, i, 100)) - 99;
}

// Returns the right figures, from integer sums.
inline Figures fill_errors(float* errors, i64 n) {
  for_each_index(n, [=] __device__(i64 i) { errors[i] = error_of(i); });
  return {double(sum_over(n, [] __device__(i64 i) { return abs(error_of(i)); })),
          double(sum_over(n, [] __device__(i64 i) { return error_of(i) * error_of(i); })), u64(n)};
}

constexpr i64 kMostUnderLock = 8192;

struct Reduce : Workload {
  explicit Reduce(const Axes& axes)
      : errors(axes.number("n")), expected(fill_errors(errors.data(), errors.size())) {
    items = errors.size();
    bytes = errors.bytes();
    if (items <= kMostUnderLock) placements = kPlacements;  // only the lock's address matters
  }

  void reset() override { total.poison(); }

  Check verify() override {
    const Figures found = total.at(0);
    if (found.absolute != expected.absolute)
      return Check::wrong("the sum of absolute errors " +
                          is_not(found.absolute, expected.absolute));
    if (found.squared != expected.squared)
      return Check::wrong("the sum of squared errors " + is_not(found.squared, expected.squared));
    return check_figure("the count", found.count, expected.count);
  }

  template <class Kernel, class... Extra>
  Launch adding(Kernel kernel, Grid grid, i64 n, Extra... extra) const {
    return {[=, this] {
      total.clear();
      launch(kernel, grid, errors.data(), n, total.data(), extra...);
    }};
  }

  DeviceArray<float> errors;
  Figures expected;
  DeviceArray<Figures> total{1, kContended};
};

}  // namespace contend::bench
