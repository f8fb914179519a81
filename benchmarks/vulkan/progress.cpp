// Which locks and barriers hang or lose updates?
#include "vulkan/support/sections.hpp"
#include "workloads/residency.hpp"

namespace contend::bench::vulkan::progress_family {
namespace {

struct Counter : Sections {
  explicit Counter(const Axes& axes)
      : Sections(axes.number("n"), 1, 0,
                 axes.is("contenders", "blocks") ? Shape{axes.number("n"), 1}
                                                 : Shape{1, axes.number("n")},
                 1) {}
};

struct Workgroups : OversizedGrid {
  // These cases are about one dispatch, so they cannot be split. A part shows how long it takes.
  explicit Workgroups(const Axes& axes) : OversizedGrid(axes) {
    constexpr int kParts = 16;
    constexpr double kMostSeconds = 0.15;
    const Launch part = census(items / kParts);
    const auto time_part = [&] {
      count.clear();
      return seconds_of(part.run);
    };
    if (kParts * std::min({time_part(), time_part(), time_part()}) > kMostSeconds)
      throw Skip("so many workgroups in one dispatch would take too long on this device");
  }

  void reset() override {
    for (const Words* array : {&count, &mark, &guard.waits}) array->clear();
  }
  Check verify() override { return check_census(count.at(0), mark.at(0), items); }

  [[nodiscard]] Launch running(const std::string& variant, i64 groups, i64 first,
                               i64 second) const {
    const Kernel kernel("residency." + variant, threads);
    return {[=, this] {
      kernel.dispatch_whole(groups, {count, mark, guard.waits}, {0, first, second});
    }};
  }

  [[nodiscard]] Launch census(i64 groups) const {
    return running("count_resident", groups, kClosed, kStayingWork);
  }

  [[nodiscard]] Launch waiting(i64 waiters, i64 patience) const {
    Launch launch = running("wait_for_last", items, waiters, patience);
    launch.verify = [this] { return demonstration(count.at(0), items, guard.gave_up()); };
    return launch;
  }

  Words count{1};
  Words mark{1};
  SpinGuard guard;
};

// `independent` is how CUDA's cases name a kernel that is not forced into lockstep. What the lanes
// of a subgroup really do is up to the driver, and is what this family finds out.
const auto declared =
    Declare<Counter>({.name = "progress",
                      .question = "Which locks and barriers hang or lose updates?",
                      .unit = "us",
                      .item = "update",
                      .peer = "try_in_loop",
                      .figures = {resident_figure()},
                      .build = by_axis<Workgroups, Counter>("blocks"),
                      .backend = "vulkan"})
        .strategy({"no_lock", "++counter, with no lock and no atomic"}, losing_under("no_lock"))
        .strategy(
            {"spin_then_work",
             "The textbook spinlock: while (atomicCompSwap(...)); and then the critical section"},
            spinning_on("cas"))
        .strategy({"no_fences", "A lock that cannot hang, but lacks its memory fences"},
                  losing_under("relaxed"))
        .strategy({"try_in_loop", "A spinlock with the critical section inside the retry loop"},
                  under("fenced_in_loop"))
        .strategy({"lanes_in_turn", "One lane of a subgroup spins at a time"},
                  under("lanes_in_turn"))
        .strategy({"warp_cohort", "One lane takes the lock and counts for its whole subgroup"},
                  under("warp_cohort"))
        .sweep({"Incrementing a counter from 256 workgroups of one invocation, and from one "
                "workgroup of 256",
                Preset::quick,
                cross({{"contenders", {"blocks", "threads"}},
                       {"scheduling", {"independent"}},
                       {"n", {256}}})})
        .strategy<Workgroups>(census_strategy(), [](Workgroups& w) { return w.census(w.items); })
        .strategy<Workgroups>(one_waits_strategy(),
                              [](Workgroups& w) { return w.waiting(1, SpinGuard::patience()); })
        .strategy<Workgroups>(
            all_wait_strategy(),
            [](Workgroups& w) { return w.waiting(w.items - 1, SpinGuard::short_patience()); })
        .sweep(oversized_sweep())
        .fault<Workgroups>("misses_one_block", [](Workgroups& w) { return w.census(w.items - 1); })
        .fault("loses_one_update", [](Counter& w) { return w.without_the_last(); });

}  // namespace
}  // namespace contend::bench::vulkan::progress_family
