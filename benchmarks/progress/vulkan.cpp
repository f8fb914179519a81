// The strategies of the `progress` family on Vulkan.
#include "mutex/vulkan_sections.hpp"
#include "progress/family.hpp"
#include "progress/oversized_grid.hpp"

namespace contend::bench::vulkan::progress_family {
namespace {

using namespace bench::progress_family;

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

const auto declared =
    Declare<Counter>(asking(kQuestion, {.peer = "try_in_loop",
                                        .figures = {kResidentBlocks},
                                        .build = by_axis<Workgroups, Counter>("blocks"),
                                        .backend = "vulkan"}))
        .strategy(kNoLock, losing_under("no_lock"))
        .strategy(described_as(kSpinThenWork,
                               "The textbook spinlock: while (atomicCompSwap(...)); and then the "
                               "critical section"),
                  spinning_on("cas"))
        .strategy(kNoFences, losing_under("relaxed"))
        .strategy(kTryInLoop, under("fenced_in_loop"))
        .strategy(kLanesInTurn, under("lanes_in_turn"))
        .strategy(
            described_as(kWarpCohort, "One lane takes the lock and counts for its whole subgroup"),
            under("warp_cohort"))
        .strategy<Workgroups>(kCensus, [](Workgroups& w) { return w.census(w.items); })
        .strategy<Workgroups>(kOneWaits,
                              [](Workgroups& w) { return w.waiting(1, SpinGuard::patience()); })
        .strategy<Workgroups>(
            kAllWait,
            [](Workgroups& w) { return w.waiting(w.items - 1, SpinGuard::short_patience()); })
        .fault<Workgroups>("misses_one_block", [](Workgroups& w) { return w.census(w.items - 1); })
        .fault("loses_one_update", [](Counter& w) { return w.without_the_last(); })
        .sweeps(vulkan_sweeps());

}  // namespace
}  // namespace contend::bench::vulkan::progress_family
