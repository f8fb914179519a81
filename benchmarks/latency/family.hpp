// What the `latency` family asks and measures, on CUDA and on Vulkan.
#pragma once

#include "harness/family.hpp"

namespace contend::bench::latency_family {

constexpr Question kQuestion{.family = "latency",
                             .text = "How long does one operation take, from issue to result?",
                             .unit = "ns",
                             .item = "step"};

inline const Strategy kChain{
    .name = "chain",
    .about = "One thread runs 16 dependent operations at each of 256 addresses",
    .title = "dependent operations"};
inline const Strategy kFence{
    .name = "fence",
    .about = "One thread runs a store and then a fence at each of 256 addresses",
    .title = "store and fence"};

// In the order of latency/chain.comp.
inline const Axis kOperations{"op", {"load", "add", "exchange", "cas"}};

inline const Sweep kByOperation{
    .title = "A chain of dependent operations, by operation and memory space",
    .inputs = cross({kOperations, {"memory", {"shared", "cluster", "global", "host"}}}),
    .strategies = {"chain"},
    .grid = {"op", "memory"}};
inline const Sweep kFences{.title = "Fences, by memory order and scope",
                           .inputs = cross({{"op", {"fence"}},
                                            {"order", {"acq_rel", "seq_cst"}},
                                            {"scope", {"block", "device", "system"}}}),
                           .strategies = {"fence"},
                           .grid = {"order", "scope"}};

inline std::vector<Sweep> cuda_sweeps() {
  return {kByOperation,
          {.title = "Under load, while threads on all other SMs add to random addresses",
           .inputs = cross(
               {{"op", {"add"}}, {"memory", {"global"}}, {"load_threads", {0, 1, 4, 8, 16, 128}}}),
           .strategies = {"chain"},
           .along = "load_threads"},
          kFences,
          {.title = "Round trips between every pair of SMs",
           .inputs = cross({{"between", {"sms"}}}),
           .strategies = {"ping_pong"}},
          {.title = "Round trips between the GPU and the CPU",
           .inputs = cross({{"between", {"gpu_and_cpu"}}, {"n", {1024}}}),
           .strategies = {"host_ping_pong"}}};
}

inline std::vector<Sweep> vulkan_sweeps() {
  return {kByOperation.with_preset(Preset::quick).limited_to({"memory", {"shared", "global"}}),
          kFences.with_preset(Preset::quick)
              .limited_to({"order", {"acq_rel"}})
              .limited_to({"scope", {"block", "device"}})};
}

}  // namespace contend::bench::latency_family
