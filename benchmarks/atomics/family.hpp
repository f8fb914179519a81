// What the `atomics` family asks and measures, on CUDA and on Vulkan.
#pragma once

#include "common/index.cuh"
#include "harness/family.hpp"

namespace contend::bench::atomics_family {

constexpr Question kQuestion{
    .family = "atomics",
    .text = "What does each atomic operation cost, and what does the cost depend on?",
    .unit = "Gop/s",
    .item = "operation"};

inline const Strategy kGlobal =
    as_plain({.name = "global",
              .about = "CUDA's atomic function, such as atomicAdd, with the result unused",
              .title = "atomic, result unused"});
inline const Strategy kGlobalReturning{.name = "global_returning",
                                       .about = "Like global, but the result is used",
                                       .title = "atomic, result used"};
inline const Strategy kStore{.name = "store",
                             .about = "A plain store to the same addresses",
                             .role = Role::reference,
                             .title = "plain store"};
inline const Strategy kLoad{
    .name = "load",
    .about = "A plain load of the same addresses that bypasses the L1 cache",
    .role = Role::reference,
    .title = "plain load"};

inline const Axis kAdd{"op", {"add"}};
inline const Axis kU32{"type", {"u32"}};
inline const Axis kU32AndF32{"type", {"u32", "f32"}};
inline const Axis kBothPatterns{"pattern", {"coalesced", "random"}};
inline const Axis kInL2{"footprint", {16 << 20}};
inline const Axis kFootprints{
    "footprint", {4 << 10, 64 << 10, 1 << 20, 4 << 20, 16 << 20, 64 << 20, 256 << 20, 1 << 30}};
inline const Axis kAddresses{"addresses", {1, 32, 1024, 32768, 262144}};
inline const Axis kCollide{"collide", {"warp", "grid"}};
inline const Axis kSharedTypes{"type", {"u32", "u64", "f32", "f64", "f16"}};

inline Inputs adds(const Axis& type, const Axis& pattern, const Axis& footprint, i64 n = 1 << 28) {
  return cross({kAdd, type, pattern, footprint, {"n", {n}}});
}

inline Inputs passes(const Axis& type, const Axis& memory, const Axis& footprint, i64 count) {
  return cross({kAdd, type, memory, footprint, {"passes", {count}}});
}

// `table` lists the operations and types that a back end has.
inline Inputs in_global(Inputs table, i64 footprint, i64 passes) {
  for (Axes& input : table) {
    input = input.with("memory", "global")
                .with("footprint", std::to_string(footprint))
                .with("passes", std::to_string(passes));
  }
  return table;
}

inline Inputs ordered(const Axis& order, const Axis& scope) {
  return cross({kAdd, kU32, order, scope, kInL2, {"passes", {32}}});
}

inline const Inputs kHiddenAddress =
    adds(kU32AndF32, {"pattern", {"one_address"}}, {"footprint", {4}}, 1 << 22);
inline const std::vector<std::string> kWithYardsticks{"global", "global_returning", "store",
                                                      "load"};

inline const Sweep kInAndBeyondCache{
    .title = "Data that fits in the L2 cache, and data far larger than it",
    .preset = Preset::quick,
    .inputs = adds(kU32AndF32, kBothPatterns, {"footprint", {4 << 20, 1 << 30}}),
    .strategies = kWithYardsticks};
inline const Sweep kByFootprint{.title = "By footprint: the size of the memory that is updated",
                                .inputs = adds(kU32, kBothPatterns, kFootprints),
                                .strategies = kWithYardsticks,
                                .along = "footprint"};
inline const Sweep kContention{
    .title =
        "Contention by address count and stride, with colliding threads in one warp or far apart",
    .inputs = cross({kAdd, kU32, kCollide, kAddresses, {"stride", {4, 32, 128, 512, 4096}}}),
    .strategies = {"global"},
    .grid = {"addresses", "stride"}};
inline const Sweep kByMemory{
    .title = "By memory space",
    .inputs = passes(kSharedTypes, {"memory", {"global", "shared", "cluster"}}, kInL2, 256),
    .strategies = {"global"},
    .grid = {"memory", "type"}};
inline const Sweep kBankConflicts{
    .title = "Shared memory bank conflicts, by the number of lanes per bank",
    .inputs = cross({kAdd,
                     kU32AndF32,
                     {"memory", {"shared"}},
                     {"bank_ways", {1, 2, 4, 8, 32}},
                     kInL2,
                     {"passes", {256}}}),
    .strategies = {"global", "global_returning"},
    .along = "bank_ways"};
inline const Sweep kByOrder{.title = "By memory order and scope",
                            .inputs = ordered({"order", {"relaxed", "acq_rel", "seq_cst"}},
                                              {"scope", {"block", "device", "system"}}),
                            .strategies = {"libcudacxx"},
                            .grid = {"order", "scope"}};

inline Sweep results_used(const Inputs& table) {
  return {.title = "By operation and type, without contention, with the result used",
          .inputs = in_global(table, 16 << 20, 32),
          .strategies = {"global_returning"},
          .grid = {"op", "type"}};
}

inline Sweep results_unused(const Inputs& table) {
  return Sweep{.title = "By operation and type, without contention, with the result unused",
               .inputs = in_global(table, 16 << 20, 32),
               .strategies = {"global"},
               .grid = {"op", "type"}}
      .limited_to({"op", {"add", "sub", "and", "or", "xor", "inc"}});
}

inline std::vector<Sweep> cuda_sweeps(const Inputs& table) {
  return {
      kInAndBeyondCache,
      kByFootprint,
      {.title = "One address for all threads, hidden from the compiler or visible to it",
       .preset = Preset::quick,
       .inputs = adds(kU32AndF32, {"pattern", {"one_address", "one_address_visible"}},
                      {"footprint", {4}}, 1 << 22),
       .strategies = {"global"}},
      {.title = "One address, hidden from the compiler, with and without warp aggregation",
       .preset = Preset::quick,
       .inputs = kHiddenAddress,
       .strategies = {"global", "warp_merged"}},
      {.title = "Warp aggregation with nothing to merge, in global memory",
       .inputs = adds(kU32AndF32, kBothPatterns, {"footprint", {4 << 20}}),
       .strategies = {"global", "warp_merged"}},
      {.title = "Warp aggregation with nothing to merge, in shared memory",
       .inputs = passes(kU32AndF32, {"memory", {"shared"}}, kInL2, 256),
       .strategies = {"global", "warp_merged"}},
      kContention,
      {.title = "32 hot counters, by how far apart they are",
       .inputs = cross({kAdd,
                        kU32,
                        {"collide", {"grid"}},
                        {"addresses", {32}},
                        {"stride", {32, 64, 128, 256, 512, 1024, 2048, 4096}}}),
       .strategies = {"global"},
       .along = "stride"},
      results_used(table),
      results_unused(table),
      // One operation per cell: with unused results, only the last of several could be checked.
      Sweep{.title = "One operation per address, with the result unused, on data far larger than "
                     "the L2 cache",
            .inputs = in_global(table, 256 << 20, 1),
            .strategies = {"global"},
            .grid = {"op", "type"}}
          .limited_to({"op", {"add", "min", "max", "exchange"}}),
      kByMemory,
      kBankConflicts,
      {.title = "Pinned host memory",
       .inputs = passes(kU32AndF32, {"memory", {"host"}}, {"footprint", {64 << 10}}, 256),
       .strategies = {"global", "global_returning"}},
      kByOrder,
      {.title = "atomicAdd and cuda::atomic_ref, each with its default memory order and scope",
       .inputs = ordered({"order", {"default"}}, {"scope", {"default"}}),
       .strategies = {"global", "libcudacxx"}},
      {.title = "Bulk reduction with cp.reduce.async.bulk",
       .inputs = adds(kU32AndF32, {"pattern", {"coalesced"}}, {"footprint", {4 << 20, 1 << 30}}),
       .strategies = {"global", "bulk", "store"}},
      {.title = "By footprint, for floats",
       .preset = Preset::full,
       .inputs = adds({"type", {"f32"}}, kBothPatterns, kFootprints),
       .strategies = kWithYardsticks,
       .along = "footprint"},
      {.title = "Contention by address count and stride, with more of each and with floats",
       .preset = Preset::full,
       .inputs = cross({kAdd,
                        kU32AndF32,
                        kCollide,
                        {"addresses", {1, 4, 32, 256, 1024, 8192, 32768, 262144}},
                        {"stride", {4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096}}}),
       .strategies = {"global"},
       .grid = {"addresses", "stride"}},
      {.title = "By operation and type, with the result used, on data far larger than the L2 cache",
       .preset = Preset::full,
       .inputs = in_global(table, 256 << 20, 1),
       .strategies = {"global_returning"},
       .grid = {"op", "type"}}};
}

inline std::vector<Sweep> vulkan_sweeps(const Inputs& table) {
  return {kInAndBeyondCache,
          kByFootprint,
          {.title = "One address for all threads, hidden from the compiler",
           .preset = Preset::quick,
           .inputs = kHiddenAddress,
           .strategies = {"global"}},
          kContention,
          results_used(table),
          results_unused(table),
          kByMemory.limited_to({"type", {"u32", "u64", "f32", "f64"}})
              .limited_to({"memory", {"global", "shared"}}),
          kBankConflicts.limited_to(kU32),
          kByOrder.with_preset(Preset::quick)
              .limited_to({"order", {"relaxed", "acq_rel"}})
              .limited_to({"scope", {"block", "device"}})
              .with_strategies({"ordered"})};
}

}  // namespace contend::bench::atomics_family
