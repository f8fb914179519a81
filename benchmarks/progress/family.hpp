// What the `progress` family asks and measures, on CUDA and on Vulkan.
#pragma once

#include "harness/family.hpp"

namespace contend::bench::progress_family {

constexpr Question kQuestion{.family = "progress",
                             .text = "Which locks and barriers hang or lose updates?",
                             .unit = "us",
                             .item = "update"};

inline const Strategy kNoLock{
    .name = "no_lock", .about = "++counter, with no lock and no atomic", .title = "no lock"};
inline const Strategy kSpinThenWork{
    .name = "spin_then_work",
    .about = "The textbook spinlock: while (atomicCAS(...)); and then the critical section",
    .title = "spin, then work"};
inline const Strategy kNoFences{.name = "no_fences",
                                .about = "A lock that cannot hang, but lacks its memory fences",
                                .title = "lock without fences"};
inline const Strategy kTryInLoop{
    .name = "try_in_loop",
    .about = "A spinlock with the critical section inside the retry loop",
    .title = "work inside the loop"};
inline const Strategy kLanesInTurn{.name = "lanes_in_turn",
                                   .about = "One lane of a warp spins at a time",
                                   .title = "lanes in turn"};
inline const Strategy kWarpCohort{
    .name = "warp_cohort",
    .about = "Takes the lock once per warp, and then loops over the warp's lanes",
    .title = "one lock per warp"};
inline const Strategy kCensus{.name = "census",
                              .about = "Counts the blocks that start before the first one ends",
                              .role = Role::reference,
                              .title = "count of resident blocks"};
inline const Strategy kOneWaits{
    .name = "one_waits_for_last",
    .about = "The first block waits for the last block, and the others exit immediately",
    .title = "one block waits"};
inline const Strategy kAllWait{.name = "all_wait_for_last",
                               .about = "Every block waits for the last block",
                               .title = "all blocks wait"};

inline const Figure kResidentBlocks{"resident_blocks", "Blocks that were resident at once"};

inline const Sweep kCounting{
    .title =
        "Incrementing a counter from 256 blocks of one thread, and from one block of 256 threads",
    .preset = Preset::quick,
    .inputs = cross({{"contenders", {"blocks", "threads"}},
                     {"scheduling", {"independent", "lockstep"}},
                     {"n", {256}}}),
    .strategies = {"no_lock", "spin_then_work", "no_fences", "try_in_loop", "lanes_in_turn",
                   "warp_cohort"}};
inline const Sweep kOversized{
    .title = "More blocks than can be resident on the GPU at once",
    .preset = Preset::quick,
    .inputs = cross({{"blocks", {16384}}, {"block_threads", {32, 256, 1024}}}),
    .strategies = {"census", "one_waits_for_last", "all_wait_for_last"}};

inline std::vector<Sweep> cuda_sweeps() {
  return {kCounting,
          {.title = "A grid barrier with blocks of 1,024 threads (at most two fit on an SM)",
           .preset = Preset::quick,
           .inputs = cross({{"blocks_per_sm", {1, 4}}, {"scheduling", {"independent"}}}),
           .strategies = {"hand_made_barrier"}},
          kOversized};
}

// `independent` is how CUDA's cases name a kernel that is not forced into lockstep. What the lanes
// of a subgroup really do is up to the driver, and is what this family finds out.
inline std::vector<Sweep> vulkan_sweeps() {
  return {kCounting.limited_to({"scheduling", {"independent"}}), kOversized};
}

}  // namespace contend::bench::progress_family
