// The sweeps of `histogram` that have the axis `op`: `count`, or `sum` for a sum of weights.
#pragma once

#include "harness/family.hpp"
#include "support/input_lists.hpp"

namespace contend::bench::histogram_family {

inline Inputs counted(const Axis& bins, const Axis& n,
                      const Axis& keys = {"keys", {"uniform", "zipf"}}) {
  return cross({{"op", {"count"}}, {"type", {"u32"}}, bins, keys, n});
}

inline Inputs samples(const char* op, const Axis& bins, const Axis& n,
                      const Axis& kinds = {"samples", {"uniform", "mostly_zero"}}) {
  return cross({{"op", {op}}, {"type", {"f32"}}, bins, kinds, n});
}

// Where contend/detail/core/choice.cuh changes the engine on an H100.
inline std::vector<Sweep> threshold_sweeps() {
  const Axis short_input{"n", {4096}};
  const Axis long_input{"n", {1 << 24}};
  const Axis million_bins{"bins", {1 << 20}};
  return {{.title = "Both sides of the library's thresholds, where a copy of the bins may fit",
           .preset = Preset::full,
           .inputs = concatenated({counted({"bins", {256}}, around("n", 8193)),
                                   counted(around("bins", 8193), short_input),
                                   counted(around("bins", 65'537), {"n", {1 << 20}}),
                                   counted({"bins", {50'000}}, around("n", 800'000)),
                                   counted({"bins", {100'000}}, around("n", 1'600'000)),
                                   counted({"bins", {100'000}}, around("n", 6'788'572)),
                                   counted({"bins", {200'000}}, around("n", 3'200'000)),
                                   counted(around("bins", 58'112), long_input),
                                   counted(around("bins", 116'224), long_input)}),
           .strategies = {"global", "hot_cache", "tuned"}},
          {.title = "Both sides of the library's thresholds, with many bins",
           .preset = Preset::full,
           .inputs = concatenated({counted(around("bins", 232'385), long_input),
                                   counted(million_bins, around("n", 1'081'345)),
                                   counted(million_bins, around("n", 3'357'392)),
                                   counted(around("bins", 16'777'217), long_input),
                                   counted({"bins", {1 << 25}}, around("n", 8'388'608))}),
           .strategies = {"global", "hot_cache", "partitioned", "tuned"}}};
}

inline std::vector<Sweep> op_sweeps() {
  const Axis uniform{"keys", {"uniform"}};
  const Axis many_keys{"n", {50'000'000}};
  const Axis bin_counts{"bins", {256, 2048, 16384}};
  return {
      {.title = "Float samples in even bins",
       .inputs = samples("count", {"bins", {256}}, {"n", {1 << 24}}),
       .strategies = {"global", "cub_float", "tuned"}},
      {.title = "Float samples in even bins, at more sizes",
       .preset = Preset::full,
       .inputs = samples("count", bin_counts, {"n", {1 << 20, 1 << 24}}),
       .strategies = {"global", "shared", "cub_float", "tuned", "ceiling"}},
      {.title = "Sums of weights in even bins (contend::weighted_histogram)",
       .inputs = samples("sum", {"bins", {256}}, {"n", {1 << 24}}, {"samples", {"uniform"}}),
       .strategies = {"global", "shared", "tuned"}},
      {.title = "Sums of weights in even bins, at more sizes",
       .preset = Preset::full,
       .inputs = samples("sum", bin_counts, {"n", {1 << 20, 1 << 22}}),
       .strategies = {"global", "shared", "tuned", "ceiling"}},
      {.title = "Millions of bins",
       .inputs = concatenated({counted({"bins", {6'000'000, 1 << 25, 1 << 26}}, many_keys, uniform),
                               counted({"bins", {1 << 25}}, many_keys, {"keys", {"streams"}})}),
       .strategies = {"global", "tuned"}},
      {.title = "Millions of bins, by their number",
       .preset = Preset::full,
       .inputs = counted({"bins", {1 << 22, 6'000'000, 1 << 23, 1 << 24, 1 << 25, 1 << 26}},
                         many_keys, {"keys", {"uniform", "streams"}}),
       .strategies = {"global", "hot_cache", "tuned", "ceiling"},
       .along = "bins"}};
}

}  // namespace contend::bench::histogram_family
