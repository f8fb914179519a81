// The strategies of the `atomics` family on Vulkan.
#include <bit>

#include "atomics/family.hpp"
#include "atomics/limits.hpp"
#include "atomics/vulkan_owned_cells.hpp"

namespace contend::bench::vulkan::atomics_family {
namespace {

using namespace bench::atomics_family;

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
        depends_on_card(atomics_depend_on_card(axes)),
        words(cells * stride, Contended{.moves_far = atomics_move_far(axes)}) {
    items = axes.has("n") ? axes.number("n") : i64{1} << std::min(22 + bits / 3, 27);
    if (atomics_depend_on_address(axes)) placements = kPlacements;
    if (atomics_move_far(axes)) method = kMethodOfFarMoves;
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
    const auto run = [=, this] {
      kernel.dispatch(items / kGroupUpdates, {words, sums},
                      {bits, neighbours_bits, stride, shuffled ? 1 : 0, value});
    };
    return {.run = run, .depends_on_card = depends_on_card};
  }

  // The same, but also checks the sum of the values that it read. The cells hold `before` and then
  // `after`.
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
  bool depends_on_card;
  Words words;
};

Launch unused(Workload& input) {
  if (auto* owned = dynamic_cast<OwnedCells*>(&input)) return owned->passing(false, owned->passes);
  const auto& w = dynamic_cast<SharedCells&>(input);
  return w.updating(w.is_float ? "add_float" : "add", 1, w.words);
}

Launch used(Workload& input) {
  if (auto* owned = dynamic_cast<OwnedCells*>(&input)) return owned->passing(true, owned->passes);
  const auto& w = dynamic_cast<SharedCells&>(input);
  const u64 sum = u64(w.each()) * (w.each() - 1) / 2 * w.cells;
  return w.reading(w.is_float ? "add_float_returning" : "add_returning", sum, 0,
                   w.as_cell(w.each()));
}

Launch lose_one_pass(SharedCells& w) {
  Launch launch = w.updating("add", 1, w.words);
  launch.reset = [&w] { w.words.fill(~0U); };
  return launch;
}

Inputs operations_and_types() {
  Inputs table;
  for (const std::string& op : kPassOperations.values) {
    Axis types{"type", {"u32", "u64"}};
    if (op == "min" || op == "max") types = {"type", {"u32", "i32", "u64"}};
    if (op == "add") types = {"type", {"u32", "i32", "u64", "f32", "f64"}};
    std::ranges::copy(cross({{"op", {op.c_str()}}, types}), std::back_inserter(table));
  }
  return table;
}

std::string refusal(const std::string& strategy, const Axes& axes) {
  if (!axes.has("passes")) return atomics_refusal(strategy, axes);
  const u64 footprint = axes.number("footprint");
  const bool fits = footprint >= 1 << 14 && footprint * axes.number("passes") <= 1ULL << 32;
  return fits && std::has_single_bit(footprint)
             ? ""
             : "footprint must be a power of two from 16 KiB, and all passes at most 4 GiB";
}

const auto declared =
    Declare<>(asking(kQuestion, {.peer = "store",
                                 .build = by_axis<OwnedCells, SharedCells>("passes"),
                                 .backend = "vulkan"}))
        .strategy(described_as(kGlobal,
                               "An atomic, with the result unused. The driver may combine a "
                               "subgroup's integer adds to one address."),
                  unused)
        .strategy(kGlobalReturning, used)
        .strategy<SharedCells>(
            kStore,
            [](SharedCells& w) { return w.updating("store", w.as_cell(w.each()), w.words); })
        .strategy<SharedCells>(described_as(kLoad, "A coherent load of the same addresses"),
                               [](SharedCells& w) { return w.reading("load", w.items, 1, 1); })
        .settable({{"footprint", 4, 1 << 30, 1 << 20}, {"n", 1 << 16, 1 << 30, 1 << 18}}, refusal)
        .fault<SharedCells>("loses_one_add_per_cell", lose_one_pass)
        .fault<OwnedCells>("drops_the_last_pass",
                           [](OwnedCells& w) { return w.passing(false, w.passes - 1); })
        .strategy<OwnedCells>(
            {.name = "ordered",
             .about = "atomicAdd with an explicit memory order and scope, with the result unused",
             .title = "atomic with an order"},
            unused)
        .sweeps(vulkan_sweeps(operations_and_types()));

}  // namespace
}  // namespace contend::bench::vulkan::atomics_family
