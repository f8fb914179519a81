// The inputs of `progress` with more blocks than a GPU holds, as far as every back end shares them.
#pragma once

#include "common/index.cuh"
#include "harness/axes.hpp"
#include "harness/mismatch.hpp"
#include "harness/workload.hpp"

namespace contend::bench {

struct OversizedGrid : Workload {
  static constexpr u32 kClosed = 1U << 31;
  // About 0.2 ms on an H100, which is ample for every block that fits to start.
  static constexpr u32 kStayingWork = 50'000;

  explicit OversizedGrid(const Axes& axes)
      : threads(static_cast<int>(axes.number("block_threads"))) {
    items = contenders = axes.number("blocks");
    cache = Cache::warm;
  }

  // `room` is how many blocks can be resident at most.
  [[nodiscard]] Check check_census(u32 signed_in, u32 resident, i64 room) const {
    Check check = check_figure("the count of blocks", signed_in ^ kClosed, items);
    if (!check.failed() && (resident == 0 || resident > room))
      return Check::wrong(exactly(resident) + " blocks were resident, not 1 to " + exactly(room));
    check.counters["resident_blocks"] = resident;
    return check;
  }

  int threads;
};

}  // namespace contend::bench
