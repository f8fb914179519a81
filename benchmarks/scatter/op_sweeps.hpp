// The sweeps of `scatter` that have the axis `op`: `add`, `min` or `max`.
#pragma once

#include "harness/family.hpp"
#include "support/input_lists.hpp"

namespace contend::bench::scatter_family {

inline const Axis kUniform{"keys", {"uniform"}};
inline const Axis kMillionCells{"bins", {1 << 20}};
inline const Axis kLongInput{"n", {1 << 24}};

inline Inputs added(const Axis& bins, const Axis& n, const Axis& keys = kUniform,
                    const char* type = "f32") {
  return cross({{"op", {"add"}}, {"type", {type}}, bins, keys, {"work", {0}}, n});
}

inline Inputs kept(const char* op, const char* type, const char* values, const Axis& bins,
                   const Axis& n, const Axis& keys = kUniform) {
  return cross({{"op", {op}}, {"type", {type}}, bins, keys, {"values", {values}}, n});
}

inline std::vector<Sweep> extreme_sweeps() {
  const auto every_form = [](const Axis& bins, const Axis& keys) {
    return cross({{"op", {"min", "max"}},
                  {"type", {"f32", "i32"}},
                  bins,
                  keys,
                  {"values", {"random", "ascending"}},
                  {"n", {1 << 20, 1 << 24}}});
  };
  return {{.title = "Minimum and maximum, with each strategy's call for that operation",
           .inputs = concatenated({kept("min", "f32", "random", kMillionCells, kLongInput),
                                   kept("max", "f32", "ascending", kMillionCells, kLongInput),
                                   kept("max", "i32", "random", kMillionCells, {"n", {1 << 20}})}),
           .strategies = {"global", "libcudacxx", "tuned"}},
          {.title = "Minimum and maximum in both types, with random and ascending values",
           .preset = Preset::full,
           .inputs = every_form(kMillionCells, kUniform),
           .strategies = {"global", "libcudacxx", "tuned"}},
          {.title = "Minimum and maximum on contended cells",
           .preset = Preset::full,
           .inputs = every_form({"bins", {2048}}, {"keys", {"zipf", "sorted"}}),
           .strategies = {"global", "tuned"}}};
}

inline std::vector<Sweep> shape_sweeps() {
  const Axis near_and_far{"keys", {"uniform", "streams"}};
  return {{.title = "Millions of cells",
           .inputs = added({"bins", {30'000'000}}, {"n", {20'000'000}}, near_and_far),
           .strategies = {"global", "tuned"}},
          {.title = "Millions of cells, by their number",
           .preset = Preset::full,
           .inputs = added({"bins", {1 << 22, 1 << 23, 1 << 24, 30'000'000, 1 << 26}},
                           {"n", {3'000'000, 20'000'000}}, near_and_far),
           .strategies = {"global", "tuned", "ceiling"},
           .along = "bins"},
          {.title = "Millions of bf16 cells",
           .preset = Preset::full,
           .inputs = added({"bins", {30'000'000}}, {"n", {3'000'000}}, near_and_far, "bf16"),
           .strategies = {"global", "global_paired", "tuned"}},
          {.title = "Deterministic sums of a short input, in few cells, and in many",
           .inputs = concatenated({added({"bins", {4096}}, {"n", {1 << 16}}),
                                   added({"bins", {256}}, {"n", {1 << 22}}),
                                   added({"bins", {1 << 24}}, {"n", {1 << 22}})}),
           .strategies = {"sort_reduce", "tuned_deterministic"}},
          {.title = "Deterministic sums, at more sizes",
           .preset = Preset::full,
           .inputs = added({"bins", {256, 1 << 16, 1 << 24}}, {"n", {1 << 12, 1 << 20, 1 << 24}},
                           {"keys", {"uniform", "zipf"}}),
           .strategies = {"sort_reduce", "tuned_deterministic"}}};
}

// Where contend/detail/core/choice.cuh changes the engine on an H100.
inline std::vector<Sweep> threshold_sweeps() {
  const Axis keys{"keys", {"uniform", "zipf"}};
  return {{.title = "Both sides of the library's thresholds",
           .preset = Preset::full,
           .inputs = concatenated({added(kMillionCells, around("n", 1'081'345), keys),
                                   added(kMillionCells, around("n", 6'788'572), keys),
                                   added({"bins", {1 << 24}}, around("n", 6'788'572), keys),
                                   added({"bins", {30'000'000}}, around("n", 7'500'000)),
                                   added({"bins", {256}}, around("n", 270'336), keys),
                                   added(around("bins", 3633), kLongInput, keys),
                                   added(around("bins", 32'768), kLongInput, keys),
                                   added(around("bins", 2'097'153), kLongInput, keys),
                                   added(around("bins", 6'553'601), kLongInput),
                                   added(around("bins", 62'914'560), kLongInput)}),
           .strategies = {"global", "tuned"}},
          {.title = "Both sides of the library's thresholds for bf16",
           .preset = Preset::full,
           .inputs = concatenated(
               {added(around("bins", 1'250'586), {"n", {1 << 16}}, kUniform, "bf16"),
                added(around("bins", 33'554'433), {"n", {1 << 16}}, kUniform, "bf16"),
                added(around("bins", 21'880'229), {"n", {3'000'000}}, kUniform, "bf16")}),
           .strategies = {"global", "global_paired", "tuned"}},
          {.title = "Both sides of the library's thresholds for deterministic sums",
           .preset = Preset::full,
           .inputs = concatenated({added(around("bins", 292'727), {"n", {1 << 16}}),
                                   added(around("bins", 832'395), {"n", {1 << 20}}),
                                   added(around("bins", 2'580'563), kLongInput)}),
           .strategies = {"sort_reduce", "tuned_deterministic"}},
          {.title = "Both sides of the library's thresholds for a maximum",
           .preset = Preset::full,
           .inputs =
               concatenated({kept("max", "f32", "random", kMillionCells, around("n", 1'081'345)),
                             kept("max", "f32", "random", kMillionCells, around("n", 204'695)),
                             kept("max", "f32", "random", around("bins", 6'553'601), kLongInput)}),
           .strategies = {"global", "libcudacxx", "tuned"}}};
}

}  // namespace contend::bench::scatter_family
