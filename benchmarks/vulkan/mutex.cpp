// What does a critical section cost as more invocations contend for its lock?
#include "vulkan/support/sections.hpp"

namespace contend::bench::vulkan::mutex_family {
namespace {

// One per subgroup, and no more than CUDA's one per 32.
i64 stride_of(const Axes& axes) {
  return axes.is("contenders", "warps") ? std::max(32, gpu().subgroup_size) : 1;
}

Shape shape_of(const Axes& axes) {
  if (axes.is("contenders", "one")) return {1, 1};
  const i64 threads = axes.is("contenders", "blocks") ? 1 : 256;
  return {std::min<i64>(gpu().units, axes.number("n") * stride_of(axes) / threads), threads};
}

struct Mutex : Sections {
  explicit Mutex(const Axes& axes)
      : Sections(axes.number("n"), axes.number("locks"), axes.number("work"), shape_of(axes),
                 stride_of(axes)) {}
};

Launch one_atomic(Mutex& w) {
  Launch launch = w.running("global");
  launch.verify = [&w] { return check_figure("the count", w.sections_counted(), w.items); };
  return launch;
}

Inputs inputs(const Axis& contenders, i64 n, const Axis& locks = {"locks", {1}}) {
  return cross({contenders, locks, {"work", {0}}, {"memory", {"global"}}, {"n", {n}}});
}

std::string refusal(const std::string& strategy, const Axes& axes) {
  if (strategy == "warp_cohort" && axes.number("locks") > 1) return "it is measured with one lock";
  if (axes.number("n") % 256 != 0) return "n must be a multiple of 256";
  const bool long_queue = axes.number("n") / std::min<i64>(axes.number("locks"), 128) > 8192;
  return long_queue ? "so many critical sections, one after another, would take too long" : "";
}

const auto declared =
    Declare<Mutex>(
        {.name = "mutex",
         .question = "What does a critical section cost as more threads contend for its lock?",
         .unit = "ns",
         .item = "section",
         .peer = "try_in_loop",
         .backend = "vulkan"})
        .strategy(
            {"exchange",
             "Spins on an atomic exchange with acquire order, and then runs the critical section"},
            spinning_on("exchange"))
        .strategy(
            {"cas",
             "Spins on a compare-and-swap, and then runs the critical section between two fences"},
            spinning_on("cas"))
        .strategy({"try_in_loop",
                   "A spinlock with the critical section inside the retry loop, using acquire and "
                   "release order"},
                  under("try_in_loop"))
        .strategy({"fenced_in_loop",
                   "The portable lock: like try_in_loop, but with coherent data and two fences"},
                  under("fenced_in_loop"))
        .strategy({"ticket", "A ticket lock, with the critical section inside the waiting loop"},
                  under("ticket"))
        .strategy(
            {"relaxed", "An incorrect lock: like try_in_loop, but with only relaxed memory order"},
            losing_under("relaxed"))
        .strategy(
            as_plain({"global", "One atomic add in place of the lock and the critical section",
                      Role::reference}),
            one_atomic)
        .sweep({"One lock", Preset::quick,
                inputs({"contenders", {"one", "blocks", "warps", "threads"}}, 4096)})
        .strategy({"lanes_in_turn", "One lane of a subgroup contends at a time"},
                  under("lanes_in_turn"))
        .strategy({"warp_cohort",
                   "One lane takes the lock and runs the critical sections of its whole subgroup",
                   Role::contender, "All lanes of a subgroup must take the same lock."},
                  under("warp_cohort"))
        .sweep({"Locks in which the lanes of a subgroup cooperate",
                Preset::quick,
                inputs({"contenders", {"threads"}}, 4096),
                {"try_in_loop", "lanes_in_turn", "warp_cohort"}})
        .sweep({"By the number of locks",
                Preset::quick,
                inputs({"contenders", {"threads"}}, 32768, {"locks", {32, 1024, 32768}}),
                {"try_in_loop", "fenced_in_loop", "ticket"},
                "locks"})
        .settable({{"locks", 1, 1 << 20, 1024}, {"work", 0, 512}, {"n", 256, 1 << 20, 1024}},
                  refusal)
        .fault("skips_one_section", [](Mutex& w) { return w.without_the_last(); });

}  // namespace
}  // namespace contend::bench::vulkan::mutex_family
