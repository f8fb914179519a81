// What the `select` family asks and measures, on CUDA and on Vulkan.
#pragma once

#include "common/index.cuh"
#include "harness/family.hpp"

namespace contend::bench::select_family {

constexpr Question kQuestion{
    .family = "select",
    .text = "When few items are kept, is an atomic counter faster than a scan (prefix sum)?",
    .unit = "us",
    .item = "item"};

constexpr const char* kUnordered = "The output is in no particular order.";

inline const Strategy kGlobal = as_plain(
    {.name = "global",
     .about =
         "Appends with one atomicAdd per kept item. The compiler combines the atomics of a warp.",
     .caveat = kUnordered,
     .title = "atomicAdd append"});
inline const Strategy kBlockMerged{
    .name = "block_merged",
    .about = "Collects the kept items in shared memory, and then issues one atomic per block",
    .caveat = kUnordered,
    .title = "append per block"};
inline const Strategy kScan{.name = "scan",
                            .about = "Three passes: flags, cub::DeviceScan, scatter",
                            .title = "three-pass scan"};

inline Inputs scattered(const Axis& keep_ppm, i64 n) {
  return cross(
      {{"type", {"u32"}}, keep_ppm, {"layout", {"scattered"}}, {"cache", {"cold"}}, {"n", {n}}});
}

inline const Axis kShares{"keep_ppm", {100, 1'000, 3'000, 10'000, 100'000, 500'000}};

inline std::vector<Sweep> sweeps() {
  return {{.title = "A 1 GiB input, by the fraction of items kept",
           .preset = Preset::quick,
           .inputs = scattered(kShares, 1 << 28),
           .along = "keep_ppm"},
          {.title = "A million items, by the fraction of items kept",
           .inputs = scattered(kShares, 1 << 20),
           .along = "keep_ppm"},
          {.title = "A megapixel frame with 0.1% of its pixels kept",
           .preset = Preset::quick,
           .inputs = cross({{"type", {"u32"}},
                            {"keep_ppm", {1'000}},
                            {"layout", {"scattered", "clustered"}},
                            {"cache", {"cold", "warm"}},
                            {"n", {1 << 20}}})}};
}

}  // namespace contend::bench::select_family
