#pragma once

#include <algorithm>
#include <vector>

namespace contend::bench {

inline double median_of_sorted(const std::vector<double>& values) {
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// Drops an eighth from each end, rounded up. Where the values fall in two groups it weighs
// both, while the median would jump from one to the other.
inline double trimmed_mean_of_sorted(const std::vector<double>& values) {
  const std::size_t dropped = values.size() < 3 ? 0 : (values.size() + 7) / 8;
  const double least = values[dropped];
  double excess = 0;  // so that equal values give that very value
  for (std::size_t i = dropped; i < values.size() - dropped; ++i) excess += values[i] - least;
  return least + excess / static_cast<double>(values.size() - 2 * dropped);
}

}  // namespace contend::bench
