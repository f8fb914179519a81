// The last step of a mean of rows: dividing each row's sums by its count.
#pragma once

#include "contend/detail/add.cuh"
#include "contend/detail/launch.cuh"

namespace contend::detail {

// Integers keep their sign, for the division.
template <class Value>
using MeanSum = std::conditional_t<kIsHalf<Value>, float, Value>;

// Integers are rounded down, as in PyTorch.
template <class T>
__device__ T divided(T sum, std::int64_t count) {
  if constexpr (std::is_floating_point_v<T>) {
    return sum / static_cast<T>(count);
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<T>(sum / count - (sum % count < 0));
  } else {
    return static_cast<T>(sum / static_cast<std::uint64_t>(count));
  }
}

template <class Value>
CONTEND_HIDDEN __global__ void divide_by_counts(const MeanSum<Value>* sums,
                                                const std::int64_t* counts, Value* output,
                                                std::int64_t rows, std::int64_t width,
                                                std::int64_t stride, bool includes_output) {
  const std::int64_t i = blockIdx.x * std::int64_t{blockDim.x} + threadIdx.x;
  const std::int64_t row = i / width;
  if (row >= rows || counts[row] == 0) return;
  Value& cell = output[row * stride + i % width];
  const SumOf<Value> sum = includes_output ? to_sum(sums[i]) + to_sum(cell) : to_sum(sums[i]);
  const auto mean = divided(static_cast<MeanSum<Value>>(sum), counts[row] + includes_output);
  cell = from_sum<Value>(to_sum(mean));
}

}  // namespace contend::detail
