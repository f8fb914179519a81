// The strategies of the `scatter` family on Vulkan.
#include <bit>

#include "scatter/family.hpp"
#include "scatter/limits.hpp"
#include "support/key_rules.hpp"
#include "support/vulkan/checks.hpp"
#include "support/vulkan/host_keys.hpp"

namespace contend::bench::vulkan::scatter_family {
namespace {

using namespace bench::scatter_family;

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

const auto declared =
    Declare<Scatter>(asking(kQuestion, {.peer = "global", .backend = "vulkan"}))
        .strategy(described_as(kGlobal, "One native float atomicAdd per update"),
                  [](Scatter& w) { return adding(w, "global", w.items); })
        .strategy(kCasLoop, [](Scatter& w) { return adding(w, "cas_loop", w.items); })
        .strategy(ceiling_strategy(),
                  [](Scatter& w) { return stream_ceiling(w.input, w.input_sum, w.cells.bytes()); })
        .settable({{"bins", 1, 1 << 24}, {"keys"}, {"n", 1, 1 << 27, 1 << 18}}, scatter_refusal)
        .fault("drops_the_last_item", [](Scatter& w) { return adding(w, "cas_loop", w.items - 1); })
        .sweeps(vulkan_sweeps());

}  // namespace
}  // namespace contend::bench::vulkan::scatter_family
