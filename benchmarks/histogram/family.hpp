// What the `histogram` family asks and measures, on CUDA and on Vulkan.
#pragma once

#include "harness/family.hpp"

namespace contend::bench::histogram_family {

constexpr Question kQuestion{
    .family = "histogram",
    .text = "What is the fastest way to compute a histogram, and what do colliding keys cost?",
    .unit = "GB/s",
    .item = "key"};

inline const Strategy kGlobal = as_plain(
    {.name = "global", .about = "One atomicAdd in global memory per key", .title = "atomicAdd"});
inline const Strategy kShared{
    .name = "shared",
    .about = "One copy of the bins per block, in shared memory. Each load reads one key.",
    .title = "shared-memory copy"};
inline const Strategy kSharedWide =
    in_library({.name = "shared_wide",
                .about = "Like shared, with four 16-byte loads in flight",
                .title = "shared copy, wide loads"});

inline const Axis kDistributions{"keys", {"uniform", "zipf", "sorted", "one_bin"}};
inline const Axis kFiveSizes{"bins", {256, 2048, 16384, 65536, 1 << 20}};

inline Inputs words(const Axis& bins, const Axis& keys = kDistributions,
                    const Axis& n = {"n", {1 << 26}}) {
  return cross({{"type", {"u32"}}, bins, keys, n});
}

// Keys that can defeat a cache of hot keys, a sample, or the banks of shared memory.
inline Inputs awkward_words(const Axis& bins) {
  return words(bins, {"keys", {"uniform", "late_hot", "strided", "two_keys", "padded"}},
               {"n", {1 << 25}});
}

inline const Sweep kFiveBinCounts{.title = "Five bin counts and four key distributions",
                                  .preset = Preset::quick,
                                  .inputs = words(kFiveSizes),
                                  .strategies = {"global", "cub", "cub_float", "tuned", "ceiling"}};
inline const Sweep kInSharedMemory{
    .title = "Techniques compared where the bins fit in shared memory",
    .inputs = words({"bins", {256, 2048, 16384}}),
    .strategies = {"global", "warp_merged", "run_merged", "sort_runs", "shared", "shared_wide",
                   "cub", "cub_float", "tuned"}};

inline std::vector<Sweep> cuda_sweeps() {
  return {kFiveBinCounts,
          kInSharedMemory,
          {.title = "Techniques compared at 65,536 bins",
           .inputs = words({"bins", {65536}}),
           .strategies = {"global", "warp_merged", "run_merged", "sort_runs", "cluster", "packed",
                          "packed_runs", "cub", "cub_float", "tuned"}},
          {.title = "Techniques compared at 200,000 bins",
           .preset = Preset::full,
           .inputs = words({"bins", {200'000}}),
           .strategies = {"global", "run_merged", "sort_runs", "packed_halves", "hot_cache",
                          "partitioned", "cub", "cub_float", "tuned"}},
          {.title = "Techniques compared at a million bins",
           .inputs = words({"bins", {1 << 20}}),
           .strategies = {"global", "warp_merged", "run_merged", "sort_runs", "hot_cache",
                          "partitioned", "cub", "cub_float", "tuned"}},
          {.title = "8-bit keys",
           .inputs = cross({{"type", {"u8"}}, {"bins", {256}}, kDistributions, {"n", {1 << 28}}}),
           .strategies = {"shared", "shared_wide", "lane_private", "cub", "cub_float", "tuned",
                          "ceiling"}},
          {.title = "A small input: a million keys",
           .inputs = words(kFiveSizes, kDistributions, {"n", {1 << 20}}),
           .strategies = {"global", "cub", "cub_float", "tuned"}},
          {.title = "Techniques compared on a million keys, where the bins fit in shared memory",
           .preset = Preset::full,
           .inputs = words({"bins", {256, 2048, 16384}}, kDistributions, {"n", {1 << 20}}),
           .strategies = {"warp_merged", "run_merged", "sort_runs", "shared", "cub", "cub_float",
                          "tuned"}},
          {.title = "Techniques compared on a million keys in 65,536 bins",
           .preset = Preset::full,
           .inputs = words({"bins", {65536}}, kDistributions, {"n", {1 << 20}}),
           .strategies = {"global", "warp_merged", "run_merged", "sort_runs", "cluster", "cub",
                          "cub_float", "tuned"}},
          {.title = "Techniques compared on a million keys in a million bins",
           .preset = Preset::full,
           .inputs = words({"bins", {1 << 20}}, kDistributions, {"n", {1 << 20}}),
           .strategies = {"global", "warp_merged", "run_merged", "sort_runs", "cub", "cub_float",
                          "tuned"}},
          {.title = "Shuffled and sorted keys, with 20 keys per bin",
           .preset = Preset::quick,
           .inputs = words({"bins", {1 << 20}}, {"keys", {"uniform", "sorted"}}, {"n", {20 << 20}}),
           .strategies = {"global", "cub", "cub_float", "tuned"}},
          {.title = "By the skew of the keys: the Zipf exponent, in percent",
           .inputs = cross({{"type", {"u32"}},
                            {"bins", {1 << 20}},
                            {"keys", {"zipf"}},
                            {"skew_percent", {0, 75, 100, 125, 200}},
                            {"n", {1 << 24}}}),
           .strategies = {"global", "hot_cache", "partitioned", "cub", "cub_float", "tuned"},
           .along = "skew_percent"},
          {.title = "By the number of bins",
           .inputs = words({"bins", {16, 256, 2048, 16384, 65536, 1 << 18, 1 << 20, 1 << 21}},
                           {"keys", {"uniform"}}),
           .strategies = {"global", "sort_runs", "cub", "cub_float", "tuned"},
           .along = "bins"},
          {.title = "By the number of bins, where CUB would need over 6 GiB of temporary storage",
           .inputs = words({"bins", {1 << 22, 1 << 23, 1 << 24}}, {"keys", {"uniform"}}),
           .strategies = {"global", "sort_runs", "tuned"},
           .along = "bins"},
          {.title = "By the number of keys",
           .inputs = words({"bins", {1 << 20}}, {"keys", {"uniform"}},
                           {"n", {1 << 14, 1 << 17, 1 << 20, 1 << 21, 1 << 22, 1 << 24, 1 << 26}}),
           .strategies = {"global", "partitioned", "cub", "cub_float", "tuned"},
           .along = "n"},
          {.title = "Difficult key patterns at 50,257 bins",
           .inputs = awkward_words({"bins", {50'257}}),
           .strategies = {"shared", "shared_wide", "packed_runs", "hot_cache", "cub", "cub_float",
                          "tuned", "ceiling"}},
          {.title = "Difficult key patterns at 128,256 bins",
           .preset = Preset::full,
           .inputs = awkward_words({"bins", {128'256}}),
           .strategies = {"packed_halves", "hot_cache", "partitioned", "cub", "cub_float", "tuned",
                          "ceiling"}},
          {.title = "Difficult key patterns at 1,000,003 bins",
           .inputs = awkward_words({"bins", {1'000'003}}),
           .strategies = {"sort_runs", "hot_cache", "partitioned", "cub", "cub_float", "tuned",
                          "ceiling"}},
          {.title = "Difficult key patterns with global atomics, and with sorting",
           .preset = Preset::full,
           .inputs = awkward_words({"bins", {50'257, 128'256, 1'000'003}}),
           .strategies = {"global", "warp_merged", "run_merged", "sort_runs", "cub", "cub_float",
                          "tuned"}}};
}

inline std::vector<Sweep> vulkan_sweeps() {
  return {kFiveBinCounts.with_strategies({"global", "warp_merged", "tuned", "ceiling"}),
          kInSharedMemory.with_preset(Preset::quick)
              .limited_to({"bins", {256, 2048}})
              .with_strategies({"global", "warp_merged", "shared", "shared_wide", "tuned"})};
}

}  // namespace contend::bench::histogram_family
