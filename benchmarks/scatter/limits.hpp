// The inputs of the `scatter` family that can be checked exactly, and finished in time.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "harness/axes.hpp"
#include "support/key_rules.hpp"

namespace contend::bench {

// About the share of all items that the hottest cell gets, and never much less.
inline double hottest_share(const Axes& axes) {
  const auto bins = static_cast<double>(axes.number("bins"));
  if (axes.is("keys", "uniform") || axes.is("keys", "sorted") || axes.is("keys", "streams"))
    return 1 / bins;
  // One key is `share` of the items, and the rest are uniform.
  const auto above_uniform = [&](double share) { return share + (1 - share) / bins; };
  if (axes.is("keys", "late_hot")) return above_uniform(0.1 * 2 / 3);
  if (axes.is("keys", "padded")) return above_uniform(kPaddingPercent / 100.0);
  if (axes.is("keys", "strided")) return std::min(1.0, kKeyStride / bins);
  if (axes.is("keys", "two_keys")) return std::max(0.5, 1 / bins);
  return axes.is("keys", "zipf") ? std::min(1.0, 1 / std::log(bins + 1)) : 1;
}

// The bounds are those that `advise` applies to a file's keys: see program/advise/job.cpp.
inline std::string scatter_refusal(const std::string& strategy, const Axes& axes) {
  const auto n = static_cast<double>(axes.number("n"));
  const double hits = n * hottest_share(axes);
  if (axes.is("keys", "rays") && axes.number("bins") != 1 << 20) return "rays need 2^20 bins";
  const bool adds = !axes.has("op") || axes.is("op", "add");
  if (!adds && !axes.is("type", "f32") && !axes.is("type", "i32"))
    return "a minimum or maximum needs f32 or i32 values";
  const bool is_computed = adds && axes.number("work") > 0;
  if (is_computed &&
      !(axes.is("type", "f32") && (axes.is("keys", "rays") || axes.is("keys", "one_bin"))))
    return "work above 0 needs f32 values, and rays or one_bin keys";
  if (is_computed && (strategy == "sort_reduce" || strategy == "ceiling"))
    return "it needs updates that are already in memory";
  if ((axes.is("type", "f16") && hits > 65536) || (axes.is("type", "bf16") && hits > 1024))
    return "a cell would get so many updates that its 16-bit sum could not be checked";

  constexpr double kResidentThreads = 1 << 18;
  const bool hits_come_together =
      axes.is("keys", "sorted") || axes.is("keys", "late_hot") || axes.is("keys", "streams");
  const double rivals = hits_come_together ? std::min(hits, kResidentThreads)
                                           : std::min(n, kResidentThreads) * hottest_share(axes);
  const bool one_cell_stands_out =
      axes.is("keys", "zipf") || axes.is("keys", "late_hot") || axes.is("keys", "padded");
  const double waiting = one_cell_stands_out ? hits : n;
  // A 16-bit atomicAdd is a compare-and-swap loop too, but a much quicker one.
  const bool adds_halves = (axes.is("type", "f16") || axes.is("type", "bf16")) &&
                           !strategy.starts_with("tuned") && strategy != "sort_reduce" &&
                           strategy != "ceiling";
  const bool retries = strategy == "lock" || strategy == "cas_loop";
  // A float's fetch_max is such a loop too, but it retries only where the cell has changed.
  const bool may_retry = adds_halves || (strategy == "libcudacxx" && axes.is("type", "f32"));
  if ((retries || may_retry) && waiting * rivals > (retries ? 0x1p28 : 0x1p33))
    return "so many threads would retry on one cell that it would take too long";
  return {};
}

}  // namespace contend::bench
