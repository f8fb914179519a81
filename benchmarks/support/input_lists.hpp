// Sweeps whose inputs are not every combination of their axes' values.
#pragma once

#include "harness/axes.hpp"

namespace contend::bench {

inline Inputs concatenated(std::initializer_list<Inputs> parts) {
  Inputs all;
  for (const Inputs& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

// Both sides of a threshold. `first_above` is the least value for which the choice changes.
inline Axis around(const char* axis, std::int64_t first_above) {
  return {axis, {first_above - 1, first_above}};
}

}  // namespace contend::bench
