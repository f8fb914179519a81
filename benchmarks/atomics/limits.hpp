// The sizes that the `atomics` family takes, and what their times depend on, on any back end.
#pragma once

#include <bit>
#include <string>

#include "harness/axes.hpp"

namespace contend::bench {

// Only a large array of neighbouring words fills the cache's slices evenly wherever it lies.
inline bool atomics_depend_on_address(const Axes& axes) {
  if (axes.is("memory", "shared")) return false;
  return axes.has("addresses") || axes.has("hot_one_in") || axes.number("footprint") <= 64 << 10;
}

// The time of words that are spread over many pages depends on all of those pages.
inline bool atomics_move_far(const Axes& axes) {
  return axes.has("addresses") && axes.number("addresses") * axes.number("stride") > 8 << 20;
}

// A few words that are far apart take as long as the cache's busiest slice. On one H100 that was a
// third longer than on five others.
inline bool atomics_depend_on_card(const Axes& axes) {
  return axes.has("addresses") && axes.number("addresses") > 1 && axes.number("addresses") <= 256 &&
         axes.number("stride") >= 1024;
}

inline std::string atomics_refusal(const std::string& /*strategy*/, const Axes& axes) {
  if (!axes.has("pattern")) return "only inputs with a pattern axis accept other sizes";
  if (axes.has("lanes") || axes.has("step") || axes.has("hot_one_in") || axes.is("type", "f32x4"))
    return "the inputs that test the cost model have fixed sizes";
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
