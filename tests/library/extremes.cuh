// Values for the tests of minima and maxima, and the answer that they should give.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

#include "contend/detail/core/min_max_order.cuh"

namespace contend::test {

using detail::min_max::Keep;
using std::int64_t;
using u64 = std::uint64_t;

template <class Value>
Value from_bits(u64 bits) {
  Value value;
  std::memcpy(static_cast<void*>(&value), &bits, sizeof(value));
  return value;
}

template <class Value>
std::vector<u64> as_bits(const std::vector<Value>& values) {
  std::vector<u64> bits(values.size());
  for (std::size_t i = 0; i < bits.size(); ++i) std::memcpy(&bits[i], &values[i], sizeof(Value));
  return bits;
}

// The reference compares numbers, where the library compares bits.
template <class Value>
Value kept(Keep keep, Value cell, Value value) {
  if constexpr (std::is_integral_v<Value>) {
    return keep == Keep::max ? std::max(cell, value) : std::min(cell, value);
  } else {
    const double old = cell;
    const double sent = value;
    if (std::isnan(old)) return cell;
    if (std::isnan(sent)) {
      return from_bits<Value>(keep == Keep::min ? ~u64{0} : ~u64{0} >> (65 - 8 * sizeof(Value)));
    }
    const bool less = sent == old ? std::signbit(sent) : sent < old;
    return less == (keep == Keep::min) ? value : cell;
  }
}

// Of either sign: zero, the least and greatest bits, and for floats one, infinity and several NaNs.
template <class Value>
std::vector<Value> special_values() {
  constexpr u64 kSign = u64{1} << (8 * sizeof(Value) - 1);
  std::vector<u64> magnitudes{0, 1, 2, kSign - 1};
  if constexpr (!std::is_integral_v<Value>) {
    const auto bits = as_bits<Value>({Value(1.0F), Value(INFINITY), Value(NAN)});
    magnitudes.insert(magnitudes.end(), {bits[0], bits[1] - 1, bits[1], bits[1] + 1, bits[2]});
  }
  std::vector<Value> values;
  for (const u64 bits : magnitudes) {
    values.insert(values.end(), {from_bits<Value>(bits), from_bits<Value>(bits | kSign)});
  }
  return values;
}

// Any bits but those of a NaN, which would hide every other value of a hot cell.
template <class Value>
std::vector<Value> random_values(int64_t n, std::mt19937_64& random) {
  std::vector<Value> values(n);
  for (Value& value : values) {
    do {
      value = from_bits<Value>(random());
    } while (std::isnan(static_cast<double>(value)));
  }
  return values;
}

}  // namespace contend::test
