#pragma once

#include <cstddef>

#include "harness/family.hpp"

namespace contend::bench {

inline Strategy ceiling_strategy() {
  return {.name = "ceiling",
          .about =
              "The limit set by memory bandwidth: it only reads the input and writes as many bytes "
              "as the output has",
          .role = Role::reference,
          .title = "streaming only",
          .kind = "ceiling"};
}

// The `ceiling` of a job that reads `input`, which is 16-byte aligned, and writes `output_bytes`.
// Both sizes count in whole 16-byte vectors. It brings its own check.
Launch stream_ceiling(const void* input, std::size_t input_bytes, std::size_t output_bytes);

}  // namespace contend::bench
