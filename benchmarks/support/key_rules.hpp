// What defines the keys and values of an input, so that every back end makes the same ones.
#pragma once

#include <cmath>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/index.cuh"
#include "harness/axes.hpp"

namespace contend::bench {

constexpr u64 kKeySeed = 1;
constexpr u64 kValueSeed = 4;
constexpr u64 kPaddingSeed = 12;

constexpr u32 kKeyStride = 64;
constexpr u32 kPaddingPercent = 30;
constexpr u32 kStreams = 8;
constexpr u32 kStreamJitter = 64;

// The distributions in which a key depends only on its index. support/keys.hpp describes them.
struct KeyRule {
  enum class Kind { uniform, one_bin, late_hot, strided, two_keys, padded, streams };

  CONTEND_ANYWHERE u32 operator()(i64 i) const {
    const u32 uniform = random_below(kKeySeed, i, bins);
    switch (kind) {
      case Kind::uniform:
        break;
      case Kind::one_bin:
        return bins / 2;
      case Kind::late_hot:
        return i >= n - n / 10 && i % 3 != 0 ? bins / 2 : uniform;
      case Kind::strided:
        return uniform / kKeyStride * kKeyStride;
      case Kind::two_keys:
        return i % 2 == 0 ? 0 : bins - 1;
      case Kind::padded:
        return random_below(kPaddingSeed, i, 100) < kPaddingPercent ? 0 : uniform;
      case Kind::streams: {
        const i64 front = (i % kStreams * n + i) * bins / (kStreams * n);
        return static_cast<u32>((front + random_below(kKeySeed, i, kStreamJitter)) % bins);
      }
    }
    return uniform;
  }

  Kind kind;
  i64 n;
  u32 bins;
};

// For `sorted`, it is the rule of the keys before they are sorted.
inline KeyRule key_rule(const std::string& name, i64 n, i64 bins) {
  using Kind = KeyRule::Kind;
  const auto rule = [&](Kind kind) { return KeyRule{kind, n, static_cast<u32>(bins)}; };
  if (name == "uniform" || name == "sorted") return rule(Kind::uniform);
  if (name == "one_bin") return rule(Kind::one_bin);
  if (name == "late_hot") return rule(Kind::late_hot);
  if (name == "strided") return rule(Kind::strided);
  if (name == "two_keys") return rule(Kind::two_keys);
  if (name == "padded") return rule(Kind::padded);
  if (name == "streams") return rule(Kind::streams);
  throw std::logic_error("no distribution of keys is named " + name);
}

inline double zipf_exponent(const Axes& axes) {
  return axes.has("skew_percent") ? static_cast<double>(axes.number("skew_percent")) / 100 : 1;
}

// A key's rank is how many of the cumulative weights are below a uniform draw up to the last of
// them. The key is (rank + 1) * step % bins.
struct Zipf {
  Zipf(i64 bins, double exponent)
      : cumulative(bins), step(static_cast<i64>(static_cast<double>(bins) * 0.6180339887)) {
    double total = 0;
    double rank = 0;
    for (double& sum : cumulative) {
      ++rank;
      sum = total += exponent == 1 ? 1 / rank : std::pow(rank, -exponent);
    }
    while (std::gcd(step, bins) != 1) ++step;
  }

  std::vector<double> cumulative;
  i64 step;  // near the golden ratio of the bins, so that hot keys share no cache line
};

// A scatter's timed values are 1, 2 or 3 with a random sign. Their sums stay far below 2^24, so
// they are exact in any order, and the check needs no tolerance that a lost update could hide in.
// 16-bit floats get 1 alone, and are still exact only for a limited number of updates per cell: see
// advise/job.cpp.
template <class Value>
CONTEND_ANYWHERE int whole_value(i64 i) {
  constexpr int kLargest = sizeof(Value) == 2 ? 1 : 3;
  const u64 values = u64{2} * kLargest;
  const int draw = static_cast<int>(random_below(kValueSeed, i, values) - kLargest);
  return draw < 0 ? draw : draw + 1;
}

}  // namespace contend::bench
