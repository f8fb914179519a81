// The sizes that the `claim` family takes, on any back end.
#pragma once

#include <bit>
#include <string>

#include "common/index.cuh"
#include "harness/axes.hpp"

namespace contend::bench {

inline std::string claim_refusal(const std::string& /*strategy*/, const Axes& axes) {
  const u64 n = axes.number("n");
  if (axes.has("pixels")) {
    if (n % 256 != 0) return "n must be a multiple of 256";
    return n / axes.number("pixels") > 1 << 14 ? "it takes at most 16,384 fragments per pixel" : "";
  }
  const u64 targets = axes.number("targets");
  if (!std::has_single_bit(n) || !std::has_single_bit(targets) || targets > n)
    return "n and targets must be powers of two, with no more targets than n";
  return {};
}

}  // namespace contend::bench
