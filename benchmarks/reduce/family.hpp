// What the `reduce` family asks and measures, on CUDA and on Vulkan.
#pragma once

#include "harness/family.hpp"
#include "reduce/rules.hpp"

namespace contend::bench::reduce_family {

constexpr Question kQuestion{.family = "reduce",
                             .text =
                                 "What does it cost to update a few sums under a lock or with "
                                 "atomics, compared with a reduction?",
                             .unit = "us",
                             .item = "error"};

inline const Strategy kGlobal = as_plain({.name = "global",
                                          .about = "Three atomics per thread, one for each sum",
                                          .title = "atomicAdd"});
inline const Strategy kWarpSum{
    .name = "warp_sum",
    .about = "Sums within each warp, and then issues three atomics per warp",
    .title = "atomicAdd per warp"};
inline const Strategy kBlockSum{.name = "block_sum",
                                .about =
                                    "Sums many values per thread, then within each block, and then "
                                    "issues three atomics per block",
                                .title = "atomicAdd per block"};

inline const Sweep kSmallInput{
    .title = "An input small enough for a lock or a compare-and-swap loop",
    .inputs = cross({{"n", {kMostUnderLock}}})};
inline const Sweep kLargerInputs{
    .title = "Larger inputs",
    .inputs = cross({{"n", {1 << 16, 1 << 20, 1 << 23}}}),
    .strategies = {"global", "warp_sum", "block_sum", "cub", "cub_vector"},
    .along = "n"};

inline std::vector<Sweep> cuda_sweeps() { return {kSmallInput, kLargerInputs}; }

inline std::vector<Sweep> vulkan_sweeps() {
  return {kSmallInput.with_preset(Preset::quick),
          kLargerInputs.with_strategies({"global", "warp_sum", "block_sum"})};
}

}  // namespace contend::bench::reduce_family
