// The strategies of the `progress` family on CUDA.
#include "harness/cuda/launch.cuh"
#include "progress/counting.cuh"
#include "progress/family.hpp"
#include "progress/oversized_grid.hpp"
#include "progress/residency.cuh"
#include "support/scheduling.hpp"
#include "support/spin_guard.cuh"

namespace contend::bench::progress_family {
namespace {

struct Counter : Workload {
  explicit Counter(const Axes& axes) : axes(axes) {
    cache = Cache::warm;
    placements = kPlacements;
    if (axes.has("blocks_per_sm")) {
      shape = {axes.number("blocks_per_sm") * gpu().sm_count, 1024};
      items = contenders = shape.grid;
    } else {
      items = axes.number("n");
      shape = axes.is("contenders", "blocks") ? Shape{items, 1} : Shape{1, items};
    }
  }

  void reset() override {
    counter.clear();
    lock.clear();
    guard.reset();
  }

  Check verify() override {
    return guard.unless_gave_up(check_figure("the count", counter.at(0), items));
  }

  Launch counting(const char* kernel, u64 limit_ns = SpinGuard::kDefaultNs) const {
    return scheduled_launch(axes, kernel, shape, [=, this] {
      return Counting{counter.data(), lock.data(), guard.limit(limit_ns)};
    });
  }

  Launch demonstrating(const char* kernel) const {
    Launch launch = counting(kernel, SpinGuard::kShortNs);
    launch.verify = [this] { return demonstration(counter.at(0), items, guard.gave_up()); };
    return launch;
  }

  Axes axes;
  Shape shape;
  DeviceArray<u32> counter{1, kContended};
  DeviceArray<u32> lock{1, kContended};
  SpinGuard guard;
};

struct Blocks : OversizedGrid {
  using OversizedGrid::OversizedGrid;

  void reset() override {
    count.clear();
    mark.clear();
    guard.reset();
  }

  Check verify() override {
    return check_census(count.at(0), mark.at(0), resident_grid(count_resident, threads).blocks);
  }

  Launch census(i64 blocks) const {
    return {[=, this] {
      launch(count_resident, {blocks, threads}, count.data(), mark.data(), kClosed, kStayingWork,
             0U);
    }};
  }

  Launch waiting(u32 waiters) const {
    return {.run =
                [=, this] {
                  launch(wait_for_last, {items, threads}, count.data(), mark.data(), waiters,
                         guard.limit(SpinGuard::kShortNs));
                },
            .verify = [this] { return demonstration(count.at(0), items, guard.gave_up()); }};
  }

  DeviceArray<u32> count{1};
  DeviceArray<u32> mark{1};  // how many were resident, or that the last has started
  SpinGuard guard;
};

Launch spin_then_work(Counter& w) {
  const bool mistaken = w.axes.is("scheduling", "lockstep") && w.axes.is("contenders", "threads");
  return mistaken ? w.demonstrating("spin_then_work") : w.counting("spin_then_work");
}

Launch hand_made_barrier(Counter& w) {
  const bool fits = w.axes.is("blocks_per_sm", "1");
  return fits ? w.counting("hand_made_barrier") : w.demonstrating("hand_made_barrier");
}

Launch lose_one_update(Counter& w) {
  return preceded_by([&w] { w.counter.fill_bytes(0xFF); },
                     w.counting(w.axes.has("n") ? "try_in_loop" : "no_lock"));
}

const auto declared =
    Declare<Counter>(asking(kQuestion, {.peer = "try_in_loop",
                                        .figures = {kResidentBlocks},
                                        .build = by_axis<Blocks, Counter>("blocks")}))
        .strategy(kNoLock, [](Counter& w) { return w.demonstrating("no_lock"); })
        .strategy(kSpinThenWork, spin_then_work)
        .strategy(kNoFences, [](Counter& w) { return w.demonstrating("no_fences"); })
        .strategy(kTryInLoop, [](Counter& w) { return w.counting("try_in_loop"); })
        .strategy(kLanesInTurn, [](Counter& w) { return w.counting("lanes_in_turn"); })
        .strategy(kWarpCohort, [](Counter& w) { return w.counting("warp_cohort"); })
        .strategy({.name = "hand_made_barrier",
                   .about = "A hand-written grid barrier, without a cooperative launch",
                   .title = "hand-written barrier"},
                  hand_made_barrier)
        .strategy<Blocks>(kCensus, [](Blocks& w) { return w.census(w.items); })
        .strategy<Blocks>(kOneWaits, [](Blocks& w) { return w.waiting(1); })
        .strategy<Blocks>(kAllWait, [](Blocks& w) { return w.waiting(w.items - 1); })
        .fault<Blocks>("misses_one_block", [](Blocks& w) { return w.census(w.items - 1); })
        .fault("loses_one_update", lose_one_update)
        .sweeps(cuda_sweeps());

}  // namespace
}  // namespace contend::bench::progress_family
