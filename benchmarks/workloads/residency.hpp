// The inputs of `progress` with more blocks than a GPU holds, as far as every back end shares them.
#pragma once

#include "common/index.cuh"
#include "harness/family.hpp"
#include "harness/mismatch.hpp"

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

inline Figure resident_figure() { return {"resident_blocks", "Blocks that were resident at once"}; }

inline Strategy census_strategy() {
  return {"census", "Counts the blocks that start before the first one ends", Role::reference};
}

inline Strategy one_waits_strategy() {
  return {"one_waits_for_last",
          "The first block waits for the last block, and the others exit immediately"};
}

inline Strategy all_wait_strategy() {
  return {"all_wait_for_last", "Every block waits for the last block"};
}

inline Sweep oversized_sweep() {
  return {.title = "More blocks than can be resident on the GPU at once",
          .preset = Preset::quick,
          .inputs = cross({{"blocks", {16384}}, {"block_threads", {32, 256, 1024}}}),
          .strategies = {"census", "one_waits_for_last", "all_wait_for_last"}};
}

}  // namespace contend::bench
