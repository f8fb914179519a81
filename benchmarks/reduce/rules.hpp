// The input of the `reduce` family and its check, as far as every back end shares them.
#pragma once

#include "harness/mismatch.hpp"
#include "reduce/figures.cuh"

namespace contend::bench {

// Errors are whole and never zero, so the sums are exact and any lost add shows in its figure.
CONTEND_ANYWHERE inline int error_of(i64 i) {
  constexpr u64 kSeed = 5;
  return 2 * static_cast<int>(random_below(kSeed, i, 100)) - 99;
}

constexpr i64 kMostUnderLock = 8192;

inline Check check_figures(const Figures& found, const Figures& expected) {
  if (found.absolute != expected.absolute)
    return Check::wrong("the sum of absolute errors " + is_not(found.absolute, expected.absolute));
  if (found.squared != expected.squared)
    return Check::wrong("the sum of squared errors " + is_not(found.squared, expected.squared));
  return check_figure("the count", found.count, expected.count);
}

}  // namespace contend::bench
