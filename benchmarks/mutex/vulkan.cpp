// The strategies of the `mutex` family on Vulkan.
#include "mutex/family.hpp"
#include "mutex/vulkan_sections.hpp"

namespace contend::bench::vulkan::mutex_family {
namespace {

using namespace bench::mutex_family;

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

std::string refusal(const std::string& strategy, const Axes& axes) {
  if (strategy == "warp_cohort" && axes.number("locks") > 1) return "it is measured with one lock";
  if (axes.number("n") % 256 != 0) return "n must be a multiple of 256";
  const bool long_queue = axes.number("n") / std::min<i64>(axes.number("locks"), 128) > 8192;
  return long_queue ? "so many critical sections, one after another, would take too long" : "";
}

const auto declared =
    Declare<Mutex>(asking(kQuestion, {.peer = "try_in_loop", .backend = "vulkan"}))
        .strategy(kExchange, spinning_on("exchange"))
        .strategy({.name = "cas",
                   .about = "Spins on a compare-and-swap, and then runs the critical section "
                            "between two fences",
                   .title = "compare-and-swap spinlock"},
                  spinning_on("cas"))
        .strategy(kTryInLoop, under("try_in_loop"))
        .strategy(
            {.name = "fenced_in_loop",
             .about = "The portable lock: like try_in_loop, but with coherent data and two fences",
             .title = "portable lock"},
            under("fenced_in_loop"))
        .strategy(described_as(kTicket,
                               "A ticket lock, with the critical section inside the waiting loop"),
                  under("ticket"))
        .strategy(kRelaxed, losing_under("relaxed"))
        .strategy(kGlobal, one_atomic)
        .strategy(kLanesInTurn, under("lanes_in_turn"))
        .strategy(
            described_as(
                kWarpCohort,
                "One lane takes the lock and runs the critical sections of its whole subgroup"),
            under("warp_cohort"))
        .settable({{"locks", 1, 1 << 20, 1024}, {"work", 0, 512}, {"n", 256, 1 << 20, 1024}},
                  refusal)
        .fault("skips_one_section", [](Mutex& w) { return w.without_the_last(); })
        .sweeps(vulkan_sweeps());

}  // namespace
}  // namespace contend::bench::vulkan::mutex_family
