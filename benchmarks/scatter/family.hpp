// What the `scatter` family asks and measures, on CUDA and on Vulkan.
#pragma once

#include "common/index.cuh"
#include "harness/family.hpp"

namespace contend::bench::scatter_family {

constexpr Question kQuestion{
    .family = "scatter",
    .text =
        "What is the fastest way to add values at irregular positions of an array (scatter-add)?",
    .unit = "Gop/s",
    .item = "update"};

inline const Strategy kGlobal =
    as_plain({.name = "global", .about = "One atomicAdd per update", .title = "atomicAdd"});
inline const Strategy kCasLoop{
    .name = "cas_loop",
    .about = "Reads the cell, adds, and retries until its compare-and-swap succeeds",
    .title = "compare-and-swap loop"};

inline const Axis kEveryInput{"keys", {"uniform", "zipf", "sorted", "one_bin", "rays"}};

// One cell per pixel of the image that `rays` draws.
inline Inputs matrix(const Axis& keys, i64 n, const Axis& work = {"work", {0}}) {
  return cross({{"type", {"f32"}}, {"bins", {1 << 20}}, keys, work, {"n", {n}}});
}

inline Inputs stored(const Axis& type, const Axis& bins, const Axis& keys) {
  return cross({type, bins, keys, {"work", {0}}, {"n", {1 << 24}}});
}

// A cell gets about 8,192 updates: few enough for an exact f16 sum, and too many for bf16.
inline Inputs few_cells(const Axis& type) {
  return stored(type, {"bins", {2048}}, {"keys", {"uniform"}});
}

inline const Sweep kFewUpdatesPerCell{.title = "Strategies that retry, with few updates per cell",
                                      .inputs = matrix({"keys", {"uniform", "sorted"}}, 1 << 24),
                                      .strategies = {"global", "lock", "cas_loop", "tuned"}};
inline const Sweep kRetrying{.title =
                                 "Strategies that retry, on contended cells (a small input, so "
                                 "launch and clearing times matter)",
                             .inputs = matrix({"keys", {"zipf", "one_bin", "rays"}}, 4096),
                             .strategies = {"global", "lock", "cas_loop", "tuned"}};

inline std::vector<Sweep> cuda_sweeps() {
  const Inputs awkward_keys =
      stored({"type", {"f32"}}, {"bins", {50'257, 1'000'003}},
             {"keys", {"uniform", "late_hot", "strided", "two_keys", "padded"}});
  const Inputs by_cells =
      stored({"type", {"f32"}}, {"bins", {256, 2048, 16384, 1 << 17, 1 << 20, 1 << 22, 1 << 24}},
             {"keys", {"uniform", "zipf"}});
  return {
      {.title = "Updates that are already in memory",
       .preset = Preset::quick,
       .inputs = matrix(kEveryInput, 1 << 24),
       .strategies = {"global", "warp_merged", "sort_reduce", "fixed_point", "tuned", "ceiling"}},
      {.title = "Deterministic sums: bit-identical results on every run",
       .inputs = matrix({"keys", {"uniform", "zipf", "sorted"}}, 1 << 24),
       .strategies = {"global", "sort_reduce", "fixed_point", "tuned", "tuned_deterministic"}},
      {.title = "A larger input: 2^26 updates",
       .inputs = matrix(kEveryInput, 1 << 26),
       .strategies = {"global", "tuned", "ceiling"}},
      {.title = "Other value types",
       .inputs = cross({{"type", {"f64", "u32", "u64"}},
                        {"bins", {1 << 20}},
                        {"keys", {"uniform", "zipf"}},
                        {"work", {0}},
                        {"n", {1 << 24}}}),
       .strategies = {"global", "warp_merged", "sort_reduce", "tuned", "ceiling"}},
      {.title = "16-bit floats, with few enough updates per cell for exact sums",
       .inputs = cross({{"type", {"f16", "bf16"}},
                        {"bins", {1 << 20}},
                        {"keys", {"uniform", "sorted"}},
                        {"work", {0}},
                        {"n", {1 << 24}}}),
       .strategies = {"global", "global_paired", "warp_merged", "sort_reduce", "tuned", "ceiling"}},
      kFewUpdatesPerCell,
      kRetrying,
      {.title = "Updates computed in a kernel: add them there, or store them and call the library",
       .inputs = matrix({"keys", {"rays", "one_bin"}}, 1 << 22, {"work", {1, 64, 512, 4096}}),
       .strategies = {"global", "warp_merged", "tuned"},
       .along = "work"},
      {.title = "Difficult key patterns",
       .inputs = awkward_keys,
       .strategies = {"global", "warp_merged", "sort_reduce", "tuned", "ceiling"}},
      {.title = "Difficult key patterns, with fixed-point sums",
       .preset = Preset::full,
       .inputs = awkward_keys,
       .strategies = {"global", "fixed_point", "tuned"}},
      {.title = "By the number of output cells",
       .inputs = by_cells,
       .strategies = {"global", "sort_reduce", "tuned"},
       .along = "bins"},
      {.title = "By the number of output cells, with warp aggregation and with fixed-point sums",
       .preset = Preset::full,
       .inputs = by_cells,
       .strategies = {"global", "warp_merged", "fixed_point", "tuned", "ceiling"},
       .along = "bins"},
      {.title = "f16 compared with f32, in 2,048 cells",
       .inputs = few_cells({"type", {"f32", "f16"}}),
       .strategies = {"sort_reduce", "tuned", "ceiling"}},
      {.title = "f16 in 2,048 cells, added in pairs",
       .inputs = few_cells({"type", {"f16"}}),
       .strategies = {"global_paired", "tuned"}},
      {.title = "f16 in 2,048 cells, where each 16-bit atomicAdd retries many times",
       .preset = Preset::full,
       .inputs = few_cells({"type", {"f16"}}),
       .strategies = {"global", "global_paired", "warp_merged", "tuned"}}};
}

inline std::vector<Sweep> vulkan_sweeps() {
  return {kFewUpdatesPerCell.with_preset(Preset::quick)
              .with_strategies({"global", "cas_loop", "ceiling"}),
          {.title = "Heavily contended cells",
           .preset = Preset::quick,
           .inputs = matrix({"keys", {"zipf", "one_bin"}}, 1 << 24),
           .strategies = {"global", "ceiling"}},
          kRetrying.with_preset(Preset::quick)
              .limited_to({"keys", {"zipf", "one_bin"}})
              .with_strategies({"global", "cas_loop"})};
}

}  // namespace contend::bench::scatter_family
