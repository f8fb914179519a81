// The input of the `reduce` family, and its check.
#pragma once

#include "harness/axes.hpp"
#include "reduce/rules.hpp"
#include "support/each.cuh"

namespace contend::bench {

// Returns the right figures, from integer sums.
inline Figures fill_errors(float* errors, i64 n) {
  for_each_index(n, [=] __device__(i64 i) { errors[i] = error_of(i); });
  return {double(sum_over(n, [] __device__(i64 i) { return abs(error_of(i)); })),
          double(sum_over(n, [] __device__(i64 i) { return error_of(i) * error_of(i); })), u64(n)};
}

struct Reduce : Workload {
  explicit Reduce(const Axes& axes)
      : errors(axes.number("n")), expected(fill_errors(errors.data(), errors.size())) {
    items = errors.size();
    bytes = errors.bytes();
    if (items <= kMostUnderLock) placements = kPlacements;  // only the lock's address matters
  }

  void reset() override { total.poison(); }

  Check verify() override { return check_figures(total.at(0), expected); }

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
