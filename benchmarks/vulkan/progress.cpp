// Does it finish, and with the right count?
#include "vulkan/support/sections.hpp"

namespace contend::bench::vulkan::progress_family {
namespace {

struct Counter : Sections {
  explicit Counter(const Axes& axes)
      : Sections(axes.number("n"), 1, 0,
                 axes.is("contenders", "blocks") ? Shape{axes.number("n"), 1}
                                                 : Shape{1, axes.number("n")},
                 1) {}
};

// `independent` is how CUDA's cases name a kernel that is not forced into lock step. What the lanes
// of a subgroup really do is up to the driver, and is what this family finds out.
const auto declared =
    Declare<Counter>({.name = "progress",
                      .question = "Does it finish, and with the right count?",
                      .unit = "us",
                      .item = "update",
                      .peer = "try_in_loop",
                      .backend = "vulkan"})
        .strategy({"no_lock", "++counter, and nothing else"}, losing_under("no_lock"))
        .strategy({"spin_then_work", "while (atomicCompSwap(...)); and then the work"},
                  spinning_on("cas"))
        .strategy({"no_fences", "A lock that is sure to finish, without its fences"},
                  losing_under("relaxed"))
        .strategy({"try_in_loop", "Try the lock, with the work inside the retry loop"},
                  under("fenced_in_loop"))
        .strategy({"lanes_in_turn", "One lane of a subgroup spins at a time"},
                  under("lanes_in_turn"))
        .strategy({"warp_cohort", "One lane locks for its subgroup, and counts for all"},
                  under("warp_cohort"))
        .sweep({"++counter by 256 workgroups of one invocation, and by one workgroup of 256",
                Preset::quick,
                cross({{"contenders", {"blocks", "threads"}},
                       {"scheduling", {"independent"}},
                       {"n", {256}}})})
        .fault("loses_one_update", [](Counter& w) { return w.without_the_last(); });

}  // namespace
}  // namespace contend::bench::vulkan::progress_family
