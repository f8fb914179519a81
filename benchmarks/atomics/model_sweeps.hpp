// The sweeps of `atomics` that isolate one rule of the cost model each. See docs/cost-model.md.
#pragma once

#include "atomics/family.hpp"

namespace contend::bench::atomics_family {

inline Inputs runs_of_lanes(const char* memory, i64 footprint, i64 n) {
  return cross({kAdd,
                kU32AndF32,
                {"pattern", {"runs"}},
                {"memory", {memory}},
                {"lanes", {1, 2, 8, 32}},
                {"footprint", {footprint}},
                {"n", {n}}});
}

inline std::vector<Sweep> model_sweeps() {
  const Axis far_apart{"collide", {"grid"}};
  const Axis floats{"type", {"f32", "f32x4"}};
  return {
      {.title = "Two hot counters, by how far apart they are",
       .inputs = cross(
           {kAdd, kU32, far_apart, {"addresses", {2}}, {"stride", {32, 128, 256, 512, 768, 1024}}}),
       .strategies = {"global"},
       .along = "stride"},
      {.title = "One hot address among random adds, which hit or miss the L2 cache",
       .inputs = cross({kAdd,
                        kU32AndF32,
                        {"pattern", {"hot_among_random"}},
                        {"hot_one_in", {16, 256}},
                        {"footprint", {1 << 20, 256 << 20}},
                        {"n", {1 << 26}}}),
       .strategies = {"global"},
       .grid = {"hot_one_in", "footprint"}},
      {.title = "Misses in ascending order, by the bytes from one add to the next",
       .inputs = cross({kAdd,
                        kU32,
                        {"pattern", {"stepped"}},
                        {"step", {4, 32, 128, 512}},
                        {"footprint", {256 << 20}},
                        {"n", {1 << 26}}}),
       .strategies = {"global"}},
      {.title = "One address for all threads, with the result used",
       .inputs = kHiddenAddress,
       .strategies = {"global", "global_returning"}},
      {.title = "Vector atomics at random addresses",
       .inputs = adds(floats, {"pattern", {"random"}}, {"footprint", {4 << 20, 1 << 30}}),
       .strategies = {"global"},
       .grid = {"type", "footprint"}},
      {.title = "Vector atomics on one address",
       .inputs =
           adds({"type", {"f32x4"}}, {"pattern", {"one_address"}}, {"footprint", {16}}, 1 << 22),
       .strategies = {"global"}},
      {.title = "Retries of a compare-and-swap loop, by the number of addresses",
       .inputs = cross({{"op", {"cas_loop"}},
                        kU32,
                        far_apart,
                        {"addresses", {4096, 32768, 262144}},
                        {"stride", {32}},
                        {"n", {1 << 22}}}),
       .strategies = {"global"}},
      {.title = "What merging costs and saves in global memory, by the lanes on each address",
       .inputs = runs_of_lanes("global", 1 << 20, 1 << 26),
       .strategies = {"global", "warp_merged"}},
      {.title = "What merging costs and saves in shared memory, by the lanes on each address",
       .inputs = runs_of_lanes("shared", 4 << 10, 1 << 28),
       .strategies = {"global", "warp_merged"}}};
}

}  // namespace contend::bench::atomics_family
