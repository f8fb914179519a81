// How should keys be counted, and what do collisions cost?
#include "contend/histogram.cuh"

#include <cub/device/device_histogram.cuh>

#include "harness/family.hpp"
#include "histogram/baselines.cuh"
#include "support/ceiling.hpp"
#include "support/each.cuh"
#include "support/keys.hpp"

namespace contend::bench {
namespace {

struct Histogram : Workload {
  explicit Histogram(const Axes& axes)
      : bins(axes.number("bins")),
        keys(make_keys(axes, axes.number("n"), bins)),
        expected(count_keys(keys, bins)),
        counts(bins) {
    items = keys.size();
    bytes = keys.bytes();
  }

  void reset() override { counts.poison(); }
  Check verify() override { return check_equal(counts, expected, "bins"); }

  i64 bins;
  DeviceArray<u32> keys;
  DeviceArray<u32> expected;
  DeviceArray<u32> counts;
};

Launch global_atomics(Histogram& w, i64 n) {
  const Grid grid = resident_grid(count_with_global_atomics<u32>, 256);
  return {[=, &w] {
    w.counts.clear();
    launch(count_with_global_atomics<u32>, grid, w.keys.data(), n, w.counts.data());
  }};
}

Launch block_copy(Histogram& w) {
  const Grid grid = resident_grid(count_in_block_copy<u32>, 1024, w.counts.bytes());
  return {[=, &w] {
    w.counts.clear();
    launch(count_in_block_copy<u32>, grid, w.keys.data(), w.items, w.counts.data(), w.bins);
  }};
}

Launch cub_histogram(Histogram& w) {
  return with_temp_storage([&w](void* temp, std::size_t& bytes) {
    const int bins = static_cast<int>(w.bins);
    return cub::DeviceHistogram::HistogramEven(temp, bytes, w.keys.data(), w.counts.data(),
                                               bins + 1, 0, bins, static_cast<int>(w.items),
                                               stream());
  });
}

Launch tuned(Histogram& w) {
  return with_temp_storage([&w](void* temp, std::size_t& bytes) {
    return contend::histogram(temp, bytes, w.keys.data(), w.items, w.counts.data(), w.bins,
                              stream());
  });
}

Launch ceiling(Histogram& w) { return stream_ceiling(w.keys.data(), w.bytes, w.counts.bytes()); }

const auto declared =
    Declare<Histogram>({.name = "histogram",
                        .question = "How should keys be counted, and what do collisions cost?",
                        .unit = "GB/s",
                        .item = "key",
                        .peer = "cub"})
        .strategy({"global", "One global atomic a key"},
                  [](Histogram& w) { return global_atomics(w, w.items); })
        .strategy({"shared", "A copy a block in shared memory, a key a load"}, block_copy)
        .strategy({"cub", "cub::DeviceHistogram::HistogramEven"}, cub_histogram)
        .strategy({"tuned", "contend::histogram"}, tuned)
        .strategy(ceiling_strategy(), ceiling)
        .fault("drops_the_last_key", [](Histogram& w) { return global_atomics(w, w.items - 1); })
        .sweep({"Bins and distributions", Preset::quick,
                cross({{"type", {"u32"}},
                       {"bins", {256, 2048, 16384}},
                       {"keys", {"uniform", "zipf", "sorted", "one_bin"}},
                       {"n", {1 << 26}}})})
        .sweep({"Twenty keys a bin, shuffled and sorted",
                Preset::quick,
                cross({{"type", {"u32"}},
                       {"bins", {1 << 20}},
                       {"keys", {"uniform", "sorted"}},
                       {"n", {20 << 20}}}),
                {"global", "cub", "tuned", "ceiling"}});

}  // namespace
}  // namespace contend::bench
