// Device-wide scatter-add of whole rows, as in an embedding's gradient or a graph network.
#pragma once

#include <type_traits>

#include "contend/detail/core/arguments.cuh"
#include "contend/detail/core/summation.cuh"
#include "contend/detail/engines/row_tiles.cuh"
#include "contend/detail/engines/sorted_rows.cuh"
#include "contend/detail/rounding.cuh"

namespace contend {

// The length of a row, and the distance from one row's start to the next, all in elements.
struct row_layout {
  // Rows that follow each other without a gap.
  row_layout(std::int64_t width) : row_layout(width, width, width) {}
  row_layout(std::int64_t width, std::int64_t value_stride, std::int64_t output_stride)
      : width(width), value_stride(value_stride), output_stride(output_stride) {}

  std::int64_t width;
  std::int64_t value_stride;
  std::int64_t output_stride;
};

namespace detail {

constexpr std::int64_t kWidestRow = 1 << 30;

// Up to here, one atomic per element is quicker than the sort's launches, even on one hot row.
constexpr std::int64_t kMostDirectRows = 1 << 12;
constexpr std::int64_t kMostDirectElements = 1 << 21;

template <class Key, class Value, class Rule>
CONTEND_HIDDEN __global__ void add_each_element(const Key* keys, const Value* values, unsigned n,
                                                Value* output, Rule row_of, row_layout layout) {
  const unsigned element = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned i = element / static_cast<unsigned>(layout.width);
  const unsigned column = element % static_cast<unsigned>(layout.width);
  if (i >= n) return;
  const unsigned row = row_of(keys[i]);
  if (row == row_of.bins) return;
  atomic_add(output + row * layout.output_stride + column,
             to_sum(values[i * layout.value_stride + column]));
}

// Arrays with gaps may lie in each other's gaps, so only the first row of those is compared.
template <class Key, class Value>
bool output_overlaps(const Key* keys, const Value* values, std::int64_t n, const Value* output,
                     std::int64_t rows, row_layout layout) {
  const std::int64_t cells = layout.width * (layout.output_stride == layout.width ? rows : 1);
  return overlap(output, cells, keys, n) ||
         overlap(output, cells, values,
                 layout.width * (layout.value_stride == layout.width ? n : 1));
}

// scatter_add_rows, with the sums of 16-bit floats multiplied by `scale` before they are rounded.
// `row_of` is like a KeyIsBin of `rows`.
template <summation kOrder, class Key, class Value, class Rule>
CONTEND_HIDDEN cudaError_t add_rows(void* temp, std::size_t& temp_bytes, const Key* keys,
                                    const Value* values, std::int64_t n, Value* output,
                                    std::int64_t rows, row_layout layout, Rule row_of, float scale,
                                    cudaStream_t stream) {
  static_assert(std::is_integral_v<Key>, "keys are integers");
  static_assert(kCanAdd<Value>,
                "values are 32- or 64-bit integers, float, double, __half or __nv_bfloat16");
  const std::int64_t width = layout.width;
  if (n < 0 || rows < 1 || rows > kMostBins || width < 0 || width > kWidestRow ||
      layout.value_stride < 0 || layout.output_stride < width) {
    return cudaErrorInvalidValue;
  }
  if (temp == nullptr) temp_bytes = 1;
  if (n == 0 || width == 0) return cudaSuccess;
  if (temp != nullptr &&
      (temp_bytes < 1 || keys == nullptr || values == nullptr || output == nullptr ||
       output_overlaps(keys, values, n, output, rows, layout))) {
    return cudaErrorInvalidValue;
  }

  constexpr bool kAnyOrder = std::is_integral_v<Value> || kOrder == summation::any_order;
  if constexpr (kAnyOrder && !kIsHalf<Value>) {
    if (n <= kMostDirectRows && n * width <= kMostDirectElements) {
      if (temp == nullptr) return cudaSuccess;
      constexpr int kThreads = 256;
      return launch(add_each_element<Key, Value, Rule>, {ceil_div(n * width, kThreads), kThreads},
                    stream, keys, values, static_cast<unsigned>(n), output, row_of, layout);
    }
  }

  Device device;
  CONTEND_TRY(current_device(device));
  Storage storage(temp);
  const NarrowRows<Value> narrow(kAnyOrder ? n : 0, width, rows, device, storage);
  constexpr int N = kItemsPerLoad<Value>;
  // A power of two divides this only if it divides each.
  const std::int64_t offsets = misalignment<N>(values) | misalignment<N>(output) | width |
                               layout.value_stride | layout.output_stride;
  const auto add = [&](const SortedSums<SumOf<Value>, N>& plan, std::int64_t first) {
    if (first == 0) CONTEND_TRY(row_of.check_all(keys, n, stream));
    const auto run = [&](auto unit) {
      constexpr int kUnit = decltype(unit)::value;
      const Rows<const Value, N, kUnit> from{values + first * layout.value_stride,
                                             layout.value_stride, static_cast<unsigned>(width)};
      const auto to = row_output<!kAnyOrder>(
          Rows<Value, N, kUnit>{output, layout.output_stride, from.width}, rows, scale);
      if constexpr (kAnyOrder) {
        CONTEND_TRY(narrow.run(keys, {values, layout.value_stride}, to, device, stream));
      }
      return plan.run(keys + first, from, to, stream, narrow.added());
    };
    if (offsets % N == 0) return run(std::integral_constant<int, N>{});
    if constexpr (kIsHalf<Value>) {
      if (offsets % 2 == 0) return run(std::integral_constant<int, 2>{});
    }
    return run(std::integral_constant<int, 1>{});
  };
  return in_sorted_batches<SumOf<Value>, N>(temp, temp_bytes, storage, n, width, rows, device, add);
}

}  // namespace detail

// Adds row i of `values` to row keys[i] of `output`, for each i in [0, n). `output` has `rows`
// rows, and is not cleared. It is updated atomically, so several calls may add to it at once. A row
// whose key is outside [0, rows) is ignored. With `temp` null it only sets `temp_bytes`, which does
// not depend on the pointers.
//
// __half and __nv_bfloat16 are summed in float, and rounded into the output once per 2^30 rows.
// Subnormal floats may be flushed to zero, unless the summation is deterministic.
//
// Pointers need only their type's alignment. A 16-bit update reads and writes the aligned 32-bit
// word around its cell, as in scatter_add.
// Errors: cudaErrorInvalidValue if n or the value stride is negative, `rows` is outside [1, 2^31],
// the width is outside [0, 2^30], the output stride is below the width, a pointer is null while
// there is something to add, `output` overlaps an input, or `temp_bytes` is too small; or else the
// error of a launch.
template <summation kOrder = summation::any_order, class Key, class Value>
CONTEND_HIDDEN cudaError_t scatter_add_rows(void* temp, std::size_t& temp_bytes, const Key* keys,
                                            const Value* values, std::int64_t n, Value* output,
                                            std::int64_t rows, row_layout layout,
                                            cudaStream_t stream = nullptr) {
  return detail::add_rows<kOrder>(temp, temp_bytes, keys, values, n, output, rows, layout,
                                  detail::KeyIsBin{static_cast<unsigned>(rows)}, 1, stream);
}

}  // namespace contend
