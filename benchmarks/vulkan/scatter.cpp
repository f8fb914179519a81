// What is the fastest way to add values at irregular positions of an array (scatter-add)?
#include <bit>

#include "support/key_rules.hpp"
#include "vulkan/support/checks.hpp"
#include "vulkan/support/host_keys.hpp"
#include "workloads/scatter_limits.hpp"

namespace contend::bench::vulkan::scatter_family {
namespace {

struct Scatter : Workload {
  explicit Scatter(const Axes& axes)
      : first_value((axes.number("n") + 31) / 32 * 32),
        sums(axes.number("bins")),
        input(make_items(axes)),
        expected(sums),
        cells(axes.number("bins"), kContended) {
    items = axes.number("n");
    bytes = 8 * items;
    if (axes.is("keys", "one_bin") || axes.is("keys", "zipf")) placements = kPlacements;
  }

  // The keys and then the values. The sums are whole and small, so they are exact in any order.
  HostWords make_items(const Axes& axes) {
    const i64 n = axes.number("n");
    const HostWords keys = make_keys(axes, n, axes.number("bins"));
    HostWords words(2 * first_value);
    in_parallel(first_value, [&](i64 first, i64 end) {
      for (i64 i = first; i < end; ++i) {
        words[i] = i < n ? keys[i] : 0;
        words[first_value + i] = std::bit_cast<u32>(static_cast<float>(whole_value<float>(i)));
      }
    });
    for (i64 i = 0; i < n; ++i) sums[keys[i]] += std::bit_cast<float>(words[first_value + i]);
    input_sum = sum_of_vectors(words);
    return words;
  }

  void reset() override { cells.poison(); }
  Check verify() override { return check_equal<float>(cells, expected, "cells"); }

  i64 first_value;
  std::vector<float> sums;
  u32 input_sum = 0;
  Words input;
  Words expected;
  Words cells;
};

Launch adding(Scatter& w, const std::string& variant, i64 n) {
  const Kernel kernel("scatter." + variant, 256);
  return {[=, &w] {
    w.cells.clear();
    kernel.dispatch(kernel.groups_for(n), {w.input, w.cells}, {n, w.first_value});
  }};
}

Inputs matrix(const Axis& keys, i64 n) {
  return cross({{"type", {"f32"}}, {"bins", {1 << 20}}, keys, {"work", {0}}, {"n", {n}}});
}

const auto declared =
    Declare<Scatter>({.name = "scatter",
                      .question = "What is the fastest way to add values at irregular positions of "
                                  "an array (scatter-add)?",
                      .unit = "Gop/s",
                      .item = "update",
                      .peer = "global",
                      .backend = "vulkan"})
        .strategy(as_plain({"global", "One native float atomicAdd per update"}),
                  [](Scatter& w) { return adding(w, "global", w.items); })
        .strategy({"cas_loop", "A compare-and-swap loop"},
                  [](Scatter& w) { return adding(w, "cas_loop", w.items); })
        .strategy(ceiling_strategy(),
                  [](Scatter& w) { return stream_ceiling(w.input, w.input_sum, w.cells.bytes()); })
        .settable({{"bins", 1, 1 << 24}, {"keys"}, {"n", 1, 1 << 27, 1 << 18}}, scatter_refusal)
        .fault("drops_the_last_item", [](Scatter& w) { return adding(w, "cas_loop", w.items - 1); })
        .sweep({"Few updates per cell", Preset::quick,
                matrix({"keys", {"uniform", "sorted"}}, 1 << 24)})
        .sweep({"Heavily contended cells",
                Preset::quick,
                matrix({"keys", {"zipf", "one_bin"}}, 1 << 24),
                {"global", "ceiling"}})
        .sweep({"A compare-and-swap loop on contended cells (a small input, so launch and clearing "
                "times matter)",
                Preset::quick,
                matrix({"keys", {"zipf", "one_bin"}}, 4096),
                {"global", "cas_loop"}});

}  // namespace
}  // namespace contend::bench::vulkan::scatter_family
