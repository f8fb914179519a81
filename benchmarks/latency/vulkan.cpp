// The strategies of the `latency` family on Vulkan.
#include "latency/family.hpp"
#include "support/vulkan/checks.hpp"

namespace contend::bench::vulkan::latency_family {
namespace {

using namespace bench::latency_family;

// As in latency/chain.comp.
constexpr i64 kCells = 256;
constexpr i64 kLinks = 16;

struct Chained : Workload {
  // An odd number of cache lines, which spreads the cells over the cache's slices.
  static constexpr i64 kStride = i64{33} * 32;

  explicit Chained(const Axes& axes) : axes(axes) {
    if (!axes.is("memory", "shared")) placements = kPlacements;
    items = kCells * kLinks;
    contenders = 1;
    cache = Cache::warm;
  }

  void reset() override {
    cells.fill(1);
    sum.poison();
  }

  Check verify() override {
    const bool loads = axes.is("op", "load");
    Check check = check_every(cells, kStride, loads ? 1 : kLinks + 1, "cells");
    if (check.failed() || axes.is("op", "fence")) return check;
    return check_figure("the sum of the results", sum.at(0),
                        loads ? items : items * (kLinks + 1) / 2);
  }

  [[nodiscard]] Launch running(const Kernel& kernel) const {
    return {[=, this] { kernel.dispatch(1, {cells, sum}, {kStride, 0}); }};
  }

  Axes axes;
  Words cells{kCells * kStride, kContended};
  Words sum{1};
};

// Two invocations, of which one works: a compiler knows that a lone one's index is 0.
Launch chain(Chained& w) {
  const int threads = w.axes.is("memory", "shared") ? 128 : 2;
  return w.running(
      Kernel("chain.in_" + w.axes.text("memory"), threads, 1, {index_in(kOperations, w.axes)}));
}

// Several subgroups, since a compiler may drop the workgroup fence of a lone one.
Launch fence(Chained& w) {
  return w.running(Kernel("chain." + w.axes.text("scope") + "_fence", 256));
}

Launch start_too_low(Chained& w) {
  Launch launch = w.running(Kernel("chain.in_global", 2));  // it only loads
  launch.reset = [&w] { w.cells.clear(); };
  return launch;
}

const auto declared = Declare<Chained>(asking(kQuestion, {.peer = "chain", .backend = "vulkan"}))
                          .strategy(kChain, chain)
                          .strategy(kFence, fence)
                          .fault("starts_too_low", start_too_low)
                          .sweeps(vulkan_sweeps());

}  // namespace
}  // namespace contend::bench::vulkan::latency_family
