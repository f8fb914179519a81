// Predicts the time of atomic adds in global memory from their addresses. See docs/cost-model.md.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "program/model/turns.hpp"

namespace contend::bench {

// Thread i adds to cell keys[i] of an array, and does not use the result.
struct Adds {
  std::int64_t count = 0;
  std::int64_t cells = 0;
  int cell_bytes = 4;
  bool floats = false;
  // Fills `keys` from key number `first` on.
  std::function<void(std::int64_t first, std::span<std::uint32_t> keys)> read;
};

struct Prediction : Time {
  // If the warps drift apart, so that they work all over the keys at once. It is far less than
  // seconds() if the hot addresses change along the keys, as they do in sorted ones.
  double seconds_with_drift = 0;
};

// It looks at up to `most_windows` parts of the keys, each of as many adds as run at once.
Prediction predict(const Adds& adds, const Costs& costs, int most_windows = 32);

}  // namespace contend::bench
