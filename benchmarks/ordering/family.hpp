// What the `ordering` family asks and measures, on CUDA and on Vulkan.
#pragma once

#include <bit>

#include "common/index.cuh"
#include "harness/family.hpp"
#include "ordering/input.hpp"

namespace contend::bench::ordering_family {

struct Ordering {
  Strategy strategy;
  Forbids forbids;
};

inline const Ordering kNoOrdering{
    {.name = "relaxed", .about = "Relaxed atomics, and no fence", .title = "no fence"},
    Forbids::none};
inline const Ordering kBlockFence{
    {.name = "block_fence",
     .about = "A fence at block scope, which is too narrow for threads in different blocks",
     .title = "block-scope fence"},
    Forbids::none};
inline const Ordering kAcquireRelease{{.name = "acq_rel",
                                       .about = "Release stores and acquire loads",
                                       .title = "release and acquire"},
                                      Forbids::all_but_store_buffering};
inline const Ordering kDeviceFence{
    {.name = "acq_rel_fence",
     .about = "An acquire-release fence at device scope between the two accesses",
     .title = "acquire-release fence"},
    Forbids::all_but_store_buffering};
inline const Ordering kSequentialFence{
    {.name = "seq_cst_fence",
     .about = "A sequentially consistent fence at device scope, like __threadfence",
     .title = "__threadfence"},
    Forbids::all};
inline const Ordering kModifying{{.name = "read_modify_write",
                                  .about = "Each access is an acquire-release read-modify-write",
                                  .title = "read-modify-writes"},
                                 Forbids::all};

inline std::string refusal(const std::string& /*strategy*/, const Axes& axes) {
  if (axes.number("n") * axes.number("stress") > 1 << 26)
    return "so much stress would take too long";
  return std::has_single_bit(u64(axes.number("n"))) ? "" : "n must be a power of two";
}

inline Family family_on(const char* backend) {
  return {.name = "ordering",
          .question = "Which memory fences are really needed?",
          .unit = "us",
          .item = "instance",
          .peer = kModifying.strategy.name,
          .figures = {{"overlapped_per_million",
                       "Test instances per million in which the two threads overlapped in time"}},
          .backend = backend,
          .ranges = {{"test"}, {"stress", 0, 1024}, {"n", kLitmusInstances, 1 << 21, 1 << 12}},
          .refusal = refusal};
}

// So many instances that they queue at the cache. With a quarter of them, an H100 shows the weak
// outcomes at least fifteen times less often.
inline Inputs tests(i64 stress) {
  return cross({{"test", {"message_passing", "store_buffering", "load_buffering"}},
                {"stress", {stress}},
                {"n", {1 << 18}}});
}

inline std::vector<Sweep> sweeps() {
  return {{.title = "Litmus tests, while other threads stress the memory system with atomic adds",
           .preset = Preset::quick,
           .inputs = tests(4)},
          {.title = "Litmus tests, with no extra stress on the memory system",
           .preset = Preset::full,
           .inputs = tests(0)}};
}

}  // namespace contend::bench::ordering_family
