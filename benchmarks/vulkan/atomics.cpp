// How much does an atomic cost beside a store?
#include <bit>

#include "vulkan/support/inputs.hpp"
#include "workloads/atomics_limits.hpp"

namespace contend::bench::vulkan::atomics_family {
namespace {

constexpr i64 kGroupUpdates = 4096;  // 256 invocations, and 16 each

// Every cell gets as many adds of 1, and few enough that a float counts them exactly.
struct SharedCells : Workload {
  explicit SharedCells(const Axes& axes)
      : is_float(axes.is("type", "f32")),
        shuffled(axes.is("pattern", "random")),
        stride(axes.has("stride") ? axes.number("stride") / 4 : 1),
        cells(axes.has("addresses") ? axes.number("addresses") : axes.number("footprint") / 4),
        bits(std::countr_zero(u64(cells))),
        neighbours_bits(axes.is("collide", "warp") ? std::min(18 - bits, 5) : 0),
        words(cells * stride, kContended) {
    items = axes.has("n") ? axes.number("n") : i64{1} << std::min(22 + bits / 3, 27);
    if (axes.has("addresses") && words.bytes() > 2 << 20) placements = kPlacements;
    cache = cells * std::min<i64>(stride * 4, 128) <= 16 << 20 ? Cache::warm : Cache::cold;
  }

  [[nodiscard]] i64 each() const { return items / cells; }
  [[nodiscard]] u32 as_cell(i64 value) const {
    return is_float ? std::bit_cast<u32>(static_cast<float>(value)) : value;
  }

  void reset() override { words.clear(); }
  Check verify() override { return check_every(words, stride, as_cell(each()), "cells"); }

  [[nodiscard]] Launch updating(const std::string& variant, i64 value, const Words& sums) const {
    const Kernel kernel("throughput." + variant, 256);
    return {[=, this] {
      kernel.dispatch(items / kGroupUpdates, {words, sums},
                      {bits, neighbours_bits, stride, shuffled ? 1 : 0, value});
    }};
  }

  // The same, also held to the sum of what it read. The cells hold `before` and then `after`.
  [[nodiscard]] Launch reading(const std::string& variant, u64 sum, u32 before, u32 after) const {
    const Words sums(items / 16 / 32);
    Launch launch = updating(variant, 1, sums);
    launch.reset = [=, this] {
      if (before != 0) words.fill(before);
      sums.clear();
    };
    launch.verify = [=, this] {
      const Check read =
          check_figure("the sum of the results", sum_of_vectors(sums.to_host()), u32(sum));
      return read.failed() ? read : check_every(words, stride, after, "cells");
    };
    return launch;
  }

  bool is_float;
  bool shuffled;
  i64 stride;
  i64 cells;
  int bits;
  int neighbours_bits;
  Words words;
};

Launch unused(SharedCells& w) { return w.updating(w.is_float ? "add_float" : "add", 1, w.words); }

Launch used(SharedCells& w) {
  const u64 sum = u64(w.each()) * (w.each() - 1) / 2 * w.cells;
  return w.reading(w.is_float ? "add_float_returning" : "add_returning", sum, 0,
                   w.as_cell(w.each()));
}

Launch lose_one_pass(SharedCells& w) {
  Launch launch = w.updating("add", 1, w.words);
  launch.reset = [&w] { w.words.fill(~0U); };
  return launch;
}

const Axis kAdd{"op", {"add"}};
const Axis kU32{"type", {"u32"}};
const Axis kU32AndF32{"type", {"u32", "f32"}};
const Axis kBothPatterns{"pattern", {"coalesced", "random"}};

const auto declared =
    Declare<SharedCells>({.name = "atomics",
                          .question = "How much does an atomic cost beside a store?",
                          .unit = "Gop/s",
                          .item = "operation",
                          .peer = "global",
                          .backend = "vulkan"})
        .strategy(as_plain({"global", "atomicAdd, its result unused"}), unused)
        .strategy({"global_returning", "The same, its result used"}, used)
        .strategy({"store", "A plain store to the same addresses", Role::reference},
                  [](SharedCells& w) { return w.updating("store", w.as_cell(w.each()), w.words); })
        .strategy({"load", "A coherent load of the same addresses", Role::reference},
                  [](SharedCells& w) { return w.reading("load", w.items, 1, 1); })
        .settable({{"footprint", 4, 1 << 30, 1 << 20}, {"n", 1 << 16, 1 << 30, 1 << 18}},
                  atomics_refusal)
        .fault("loses_one_add_per_cell", lose_one_pass)
        .sweep({"Inside the L2 cache and far beyond it", Preset::quick,
                cross({kAdd,
                       kU32AndF32,
                       kBothPatterns,
                       {"footprint", {4 << 20, 1 << 30}},
                       {"n", {1 << 28}}})})
        .sweep({.title = "By footprint",
                .inputs = cross({kAdd,
                                 kU32,
                                 kBothPatterns,
                                 {"footprint",
                                  {4 << 10, 64 << 10, 1 << 20, 4 << 20, 16 << 20, 64 << 20,
                                   256 << 20, 1 << 30}},
                                 {"n", {1 << 28}}}),
                .along = "footprint"})
        .sweep({"One address, computed at run time",
                Preset::quick,
                cross({kAdd,
                       kU32AndF32,
                       {"pattern", {"one_address"}},
                       {"footprint", {4}},
                       {"n", {1 << 22}}}),
                {"global"}})
        .sweep(
            {.title = "Contention by layout: invocations that collide are neighbours, or far apart",
             .inputs = cross({kAdd,
                              kU32,
                              {"collide", {"warp", "grid"}},
                              {"addresses", {1, 32, 1024, 32768, 262144}},
                              {"stride", {4, 32, 128, 512, 4096}}}),
             .strategies = {"global"},
             .grid = {"addresses", "stride"}});

}  // namespace
}  // namespace contend::bench::vulkan::atomics_family
