// The sizes that the `atomics` family takes, on any back end.
#pragma once

#include <bit>
#include <string>

#include "harness/axes.hpp"

namespace contend::bench {

inline std::string atomics_refusal(const std::string& /*strategy*/, const Axes& axes) {
  if (!axes.has("pattern")) return "only inputs with a pattern axis accept other sizes";
  const auto n = static_cast<std::uint64_t>(axes.number("n"));
  const auto footprint = static_cast<std::uint64_t>(axes.number("footprint"));
  if (!std::has_single_bit(n) || !std::has_single_bit(footprint) || footprint > 4 * n)
    return "n and footprint must be powers of two, with at least one add per word";
  if (axes.text("pattern").starts_with("one_address")) {
    return footprint == 4 && n <= 1 << 24
               ? ""
               : "a one-address pattern needs a footprint of 4, and n of at most 2^24";
  }
  return footprint < 1 << 14 ? "that pattern needs a footprint of 16 KiB or more" : "";
}

}  // namespace contend::bench
