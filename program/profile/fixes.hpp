// Tries each of the library's calls on a sample: it changes the steps as that call would, and
// prices the result with the same model.
#pragma once

#include <optional>

#include "program/profile/pattern.hpp"

namespace contend::bench::profiler {

enum class Remedy {
  warp_add,
  merge_lanes,  // by cooperative groups, before an atomic of system scope
  warp_reserve,
  block_reserve,
  accumulate,           // in shared memory
  accumulate_fixed,     // the same, in fixed point
  accumulate_hot_cell,  // only the hottest address
  move_apart,
  min_max,
  skip_unchanged,  // a retry loop ends early if it would change nothing
  whole_call,      // a device-wide call replaces the kernel's atomics
  whole_rows,      // the same, where each warp or vector adds a row of neighbouring cells
};

struct Fix {
  Remedy remedy;
  double seconds;  // of the atomics afterwards, and of the work that the fix adds
};

// The simplest one that is about as good as any. Nothing unless it clearly beats `now`. The atomics
// of a kernel `in_python` can only be replaced by a device-wide call.
std::optional<Fix> best_fix(const Sample& sample, const Group& group, const Pattern& pattern,
                            const Time& now, bool in_python, const Costs& costs);

// How far apart Remedy::move_apart puts the cells.
constexpr std::uint64_t kApartBytes = 1024;

}  // namespace contend::bench::profiler
