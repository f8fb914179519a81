// The `maximum` family: an atomic maximum of floats.
#include <bit>

#include "harness/family.hpp"
#include "maximum/maxima.cuh"
#include "support/each.cuh"

namespace contend::bench::maximum_family {
namespace {

struct Maxima : Workload {
  explicit Maxima(const Axes& axes)
      : values(axes.number("n")), cells(axes.number("cells"), kContended), expected(cells.size()) {
    items = values.size();
    cache = Cache::warm;
    placements = kPlacements;
    fill_values(axes.is("values", "rising"));
    expect_maxima();
  }

  // Of both signs, and all different if they rise.
  void fill_values(bool rising) const {
    for_each_index(items, [=, to = values.data(), n = items] __device__(i64 i) {
      constexpr u64 kSeed = 51;
      to[i] = rising ? float(i - n / 2) : random_between(kSeed, i, -1, 1);
    });
  }

  void expect_maxima() {
    const std::vector<float> all = values.to_host();
    std::vector<float> maxima(cells.size(), -INFINITY);
    for (i64 i = 0; i < items; ++i) {
      float& cell = maxima[i & cells.size() - 1];
      cell = std::max(cell, all[i]);
    }
    expected = DeviceArray<float>(maxima);
    greatest = std::ranges::max_element(all) - all.begin();
  }

  void reset() override { fill_cells(); }
  void fill_cells() const {
    for_each_index(cells.size(), [to = cells.data()] __device__(i64 i) { to[i] = -INFINITY; });
  }
  Check verify() override { return check_equal(cells, expected, "cells"); }

  template <class Max>
  void queue(i64 first, i64 end) const {
    launch(keep_maxima<Max>, grid_for(end - first), values.data(), first, end, cells.data(),
           u32(cells.size()));
  }

  DeviceArray<float> values, cells, expected;
  i64 greatest = 0;  // the index of that value
};

template <class Max>
Launch keeping(Maxima& w) {
  return {.run = in_pieces(w.items, kLeastPiece,
                           [&w](i64 first, i64 end) { w.queue<Max>(first, end); }),
          // The number of retries depends on how many threads start before the first atomic ends.
          .depends_on_card = w.cells.size() == 1};
}

Launch drop_the_greatest(Maxima& w) {
  return {[&w] {
    w.queue<MaxByLibrary>(0, w.greatest);
    w.queue<MaxByLibrary>(w.greatest + 1, w.items);
  }};
}

std::string refusal(const std::string& /*strategy*/, const Axes& axes) {
  const i64 cells = axes.number("cells");
  if (!std::has_single_bit(u64(cells))) return "cells must be a power of two";
  const bool storms = axes.is("values", "rising") && axes.number("n") / cells > 256;
  return storms ? "it takes at most 256 rising values per cell" : "";
}

const auto declared =
    Declare<Maxima>({.name = "maximum",
                     .question = "What is the fastest atomic maximum of floats?",
                     .unit = "Gop/s",
                     .item = "value",
                     .peer = "cas_loop"})
        .strategy(
            {.name = "cas_loop",
             .about = "Reads the cell, and retries a compare-and-swap while its value is greater",
             .title = "compare-and-swap loop"},
            keeping<MaxByCasLoop>)
        .strategy({.name = "libcudacxx",
                   .about = "cuda::atomic_ref<float>::fetch_max. In CUDA 13.0 it swaps even if its "
                            "value loses.",
                   .title = "cuda::atomic_ref"},
                  keeping<MaxByAtomicRef>)
        .strategy({.name = "integers",
                   .about = "An integer atomicMax or atomicMin on the value's bits, by its sign",
                   .title = "integer atomics"},
                  keeping<MaxByIntegers>)
        .strategy(
            as_tuned({.name = "tuned",
                      .about = "Reads the cell, and uses an integer atomic if its value is greater",
                      .title = "contend::atomic_max"}),
            keeping<MaxByLibrary>)
        .settable({{"values"}, {"cells", 1, 1 << 26}, {"n", 1, 1 << 24}}, refusal)
        .fault("drops_the_greatest_value", drop_the_greatest)
        .sweep({.title = "Random values, by the number of cells",
                .inputs = cross(
                    {{"values", {"random"}}, {"cells", {1, 1024, 1 << 20}}, {"n", {1 << 22}}}),
                .along = "cells"})
        .sweep(
            {.title = "Values that each raise their cell, so that reading it first saves nothing",
             .inputs = cross({{"values", {"rising"}}, {"cells", {1 << 20}}, {"n", {1 << 22}}})});

}  // namespace
}  // namespace contend::bench::maximum_family
