// The input of the `barrier` family, and its check.
#pragma once

#include "barrier/steps.cuh"
#include "harness/axes.hpp"
#include "support/each.cuh"
#include "support/spin_guard.cuh"

namespace contend::bench {

struct Barrier : Workload {
  static constexpr i64 kLines = 257;  // what the tree takes

  explicit Barrier(const Axes& axes)
      : grid{axes.number("blocks_per_sm") * gpu().sm_count, kBarrierThreads},
        posts(2 * grid.blocks),
        right_reads(grid.blocks) {
    items = axes.number("n");
    contenders = grid.blocks;
    cache = Cache::warm;
    placements = kPlacements;
    timing = Timing::end_to_end;  // the launches of `relaunch` are the cost in question
  }

  void reset() override {
    posts.clear();
    right_reads.clear();
    memory.clear();
    guard.reset();
  }

  Check verify() override { return guard.unless_gave_up(explained(check_reads())); }

  Check explained(const Check& counted) const {
    if (!counted.failed()) return counted;
    const std::vector<u32> found = right_reads.to_host();
    i64 i = 0;
    while (found.at(i) == items) ++i;
    return with_first(counted, i,
                      "has a count of right reads that " + is_not(i64{found[i]}, items));
  }

  Check check_reads() const {
    return check_each(
        grid.blocks, "blocks' reads",
        [right = right_reads.data(), n = items] __device__(i64 i) { return right[i] != n; });
  }

  Steps steps() const { return {u32(items), posts.data(), right_reads.data(), guard.limit()}; }

  template <class Storage>
  Launch stepping(void (*kernel)(Storage*, Steps)) const {
    static_assert(sizeof(Storage) <= kLines * sizeof(Line), "a barrier may take up to 32 KiB");
    return {[=, this, resident = cooperative(kernel, grid)] {
      launch(kernel, resident, reinterpret_cast<Storage*>(memory.data()), steps());
    }};
  }

  Grid grid;
  DeviceArray<Line> posts;
  DeviceArray<u32> right_reads;
  // The same for every barrier, since latency depends on the address.
  DeviceArray<Line> memory{kLines, kContended};
  SpinGuard guard;
};

}  // namespace contend::bench
