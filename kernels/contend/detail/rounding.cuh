// Rounds counts up.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace contend::detail {

__host__ __device__ constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) {
  return (a + b - 1) / b;
}

// The fewest bits that tell `count` things apart.
constexpr int bits_for(std::int64_t count) {
  int bits = 0;
  while (std::int64_t{1} << bits < count) ++bits;
  return bits;
}

}  // namespace contend::detail
