// Accurate sums of 16-bit floats: each cell is summed in a float, which is added to the output at
// the end. Adding to the output directly would lose every part that is small beside the total.
#pragma once

#include "contend/detail/add.cuh"
#include "contend/detail/host_calls.cuh"
#include "contend/detail/read.cuh"

namespace contend::detail {

// A float per cell takes longer to clear and to read than a sort of so few items does.
inline bool few_cells_are_touched(std::int64_t n, std::int64_t cells) {
  return cells > 1 << 22 && cells / 16 > n;
}

// Atomically, since other calls may be adding to the same output.
template <class Half>
CONTEND_HIDDEN __global__ void round_into_output(const float* sums, std::int64_t cells, float scale,
                                                 Half* output) {
  // Two neighbours share a word, so their compare-and-swaps would make each other retry.
  const std::int64_t pair = blockIdx.x * std::int64_t{blockDim.x} + threadIdx.x;
  const std::int64_t first = 2 * pair - misalignment<2>(output);
  if (first >= cells) return;
  const float low = first >= 0 ? sums[first] : 0;
  const float high = first + 1 < cells ? sums[first + 1] : 0;
  if (low != 0) add_rounding_once(output + first, low * scale);
  if (high != 0) add_rounding_once(output + first + 1, high * scale);
}

}  // namespace contend::detail
