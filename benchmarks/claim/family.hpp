// What the `claim` family asks and measures, on CUDA and on Vulkan.
#pragma once

#include <bit>

#include "common/index.cuh"
#include "harness/family.hpp"

namespace contend::bench::claim_family {

constexpr Question kQuestion{.family = "claim",
                             .text = "When is an optimistic, lock-free update faster than a lock?",
                             .unit = "us",
                             .item = "attempt"};

inline const Strategy kOptimistic{
    .name = "optimistic",
    .about = "Reads the flag, computes, and then commits with compare-and-swap",
    .title = "compute, then claim"};
inline const Strategy kOptimisticCounter{.name = "optimistic_counter",
                                         .about = "Like optimistic, but commits with an atomic add",
                                         .title = "compute, then count"};
inline const Strategy kClaimFirst{
    .name = "claim_first",
    .about = "Claims the target with compare-and-swap, and then computes",
    .title = "claim, then compute"};
inline const Strategy kLock{
    .name = "lock",
    .about =
        "One lock per target or pixel. A thread tries it only while its update is still needed.",
    .title = "lock per target"};
inline const Strategy kInBlock{
    .name = "in_block",
    .about = "Each block picks one thread per target, which claims it and then computes",
    .title = "claim per block"};
inline const Strategy kTwoKernels{
    .name = "two_kernels",
    .about = "One kernel picks a winner per target with plain stores, and a second kernel computes",
    .title = "two kernels"};
inline const Strategy kCasLoop{.name = "cas_loop",
                               .about = "A 64-bit compare-and-swap loop",
                               .title = "compare-and-swap loop"};
inline const Strategy kPackedMin{
    .name = "packed_min",
    .about = "One 64-bit atomicMin, with depth and colour packed into one word",
    .title = "64-bit atomicMin"};
inline const Strategy kLookThenMin{
    .name = "look_then_min",
    .about =
        "Like packed_min, but loads the pixel first and skips the atomic if the fragment is hidden",
    .title = "load, then atomicMin"};

inline const Figure kWastedWork{"wasted_work", "The fraction of computations that were discarded"};

inline std::string refusal(const std::string& /*strategy*/, const Axes& axes) {
  const u64 n = axes.number("n");
  if (axes.has("pixels")) {
    if (n % 256 != 0) return "n must be a multiple of 256";
    return n / axes.number("pixels") > 1 << 14 ? "it takes at most 16,384 fragments per pixel" : "";
  }
  const u64 targets = axes.number("targets");
  if (!std::has_single_bit(n) || !std::has_single_bit(targets) || targets > n)
    return "n and targets must be powers of two, with no more targets than n";
  return {};
}

inline const std::vector<std::string> kWaysToClaim{
    "optimistic", "optimistic_counter", "claim_first", "lock", "in_block", "two_kernels"};

inline const Sweep kByTargets{
    .title = "Doing each job once, by the number of targets (fewer targets mean more contention)",
    .inputs = cross({{"work", {256}}, {"targets", {16, 1024, 65536, 1 << 20}}, {"n", {1 << 20}}}),
    .strategies = kWaysToClaim,
    .along = "targets"};
inline const Sweep kByWork{
    .title = "Doing each job once, by the work per job",
    .inputs = cross({{"work", {0, 256, 2048, 16384}}, {"targets", {65536}}, {"n", {1 << 20}}}),
    .strategies = kWaysToClaim,
    .along = "work"};
inline const Sweep kDepthTest{
    .title = "A depth test: keeping the nearest fragment of each pixel",
    .inputs = cross({{"pixels", {1024, 1 << 15, 1 << 20}}, {"n", {1 << 22}}}),
    .strategies = {"lock", "cas_loop", "packed_min", "look_then_min"},
    .along = "pixels"};

inline std::vector<Sweep> cuda_sweeps() { return {kByTargets, kByWork, kDepthTest}; }

inline std::vector<Sweep> vulkan_sweeps() {
  return {kByTargets.with_preset(Preset::quick), kByWork,
          kDepthTest.with_preset(Preset::quick)
              .with_strategies({"lock", "cas_loop", "packed_min", "look_then_min", "two_kernels"})};
}

}  // namespace contend::bench::claim_family
