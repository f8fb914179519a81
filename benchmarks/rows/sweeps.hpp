// What the `rows` family measures.
#pragma once

#include "harness/family.hpp"
#include "support/input_lists.hpp"

namespace contend::bench::rows_family {

inline Inputs job(std::int64_t n, const Axis& width, std::int64_t bins, const char* keys) {
  return cross({{"type", {"f32", "bf16"}}, {"n", {n}}, width, {"bins", {bins}}, {"keys", {keys}}});
}

inline Axis wide(std::int64_t width) { return {"width", {width}}; }

inline Inputs twenty_cases() {
  return concatenated(
      {job(65'536, wide(768), 50'257, "zipf"),  // embeddings
       job(65'536, wide(4096), 128'256, "zipf"), job(65'536, wide(768), 50'257, "padded"),
       job(131'072, wide(2048), 16'384, "uniform"),   // experts
       job(8'000'000, wide(16), 500'000, "uniform"),  // graphs
       job(4'000'000, wide(128), 170'000, "uniform"), job(4'000'000, wide(128), 170'000, "zipf"),
       job(4'000'000, wide(128), 170'000, "sorted"),
       job(2'000'000, wide(64), 64, "sorted"),      // pooling
       job(2'000'000, wide(64), 256, "uniform")});  // k-means
}

inline std::vector<Sweep> main_sweeps() {
  const std::vector<std::string> strategies{"global",      "global_vector", "global_vector_long",
                                            "bulk_reduce", "tuned",         "tuned_deterministic",
                                            "ceiling"};
  return {
      {.title = "Shapes from embeddings, mixtures of experts, graph networks, pooling and k-means",
       .inputs = twenty_cases(),
       .strategies = strategies},
      {.title = "By the width of a row",
       .inputs = job(500'000, {"width", {8, 32, 128, 512}}, 50'000, "uniform"),
       .strategies = strategies,
       .along = "width"},
      {.title = "Rows whose size is not a multiple of 16 bytes",
       .inputs = job(500'000, {"width", {2, 6, 50, 150}}, 50'000, "uniform"),
       .strategies = {"global", "tuned", "tuned_deterministic", "ceiling"},
       .along = "width"}};
}

}  // namespace contend::bench::rows_family
