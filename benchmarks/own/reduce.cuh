// Adds your strategy to the family `reduce`. See docs/your-kernel.md.
#pragma once

#include "own/input.hpp"
#include "reduce/figures.cuh"

namespace contend::bench {

// The errors are whole numbers, so sums in double are exact in any order.
struct ReduceInput : GpuInput {
  const float* errors;
  std::int64_t n;
  Figures* total;  // Write `absolute`, `squared` and `count`. They are not cleared for you.
};

// `call` is timed.
Added add_reduce(const Own& own, std::function<void(const ReduceInput&)> call);

}  // namespace contend::bench
