// Device-wide reductions of whole rows by key, as in an embedding's gradient or a graph network.
#pragma once

#include "contend/detail/core/reduce_rows.cuh"
#include "contend/detail/engines/row_means.cuh"
#include "contend/histogram.cuh"
#include "contend/inputs.cuh"

namespace contend {

// Adds row i of `values` to row keys[i] of `output`, for each i in [0, n). `output` has `rows`
// rows, and is not cleared. It is updated atomically, so several calls may add to it at once. A row
// whose key is outside [0, rows) is ignored. With `temp` null it only sets `temp_bytes`, which does
// not depend on the pointers.
//
// `values` is a pointer, or comes from gathered() or weighted() in inputs.cuh. A row_layout, or
// just the width, gives the shape of the rows.
//
// __half and __nv_bfloat16 are summed in float, and rounded into the output once per 2^30 rows.
// Subnormal floats may be flushed to zero, unless the summation is deterministic.
//
// Pointers need only their type's alignment. A 16-bit update reads and writes the aligned 32-bit
// word around its cell, as in scatter_add. `output` must not overlap an input. Rows with gaps
// may lie in each other's gaps, so the call checks only the first row of those.
// Errors: cudaErrorInvalidValue if n or the value stride is negative, `rows` is outside [1, 2^31],
// the width is outside [0, 2^30], the output stride is below the width, a pointer is null while
// there is something to add, `output` overlaps an input, or `temp_bytes` is too small; or else the
// error of a launch.
template <summation kOrder = summation::any_order, class Keys, class Values, class Value>
CONTEND_HIDDEN cudaError_t scatter_add_rows(void* temp, std::size_t& temp_bytes, Keys keys,
                                            Values values, std::int64_t n, Value* output,
                                            std::int64_t rows, row_layout layout,
                                            cudaStream_t stream = nullptr) {
  using namespace detail;
  const auto call = row_call(keys, values, n, AddTo<Value>{output}, rows, layout);
  static_assert(std::is_same_v<typename decltype(call)::Value, Value>,
                "values have the output's type");
  return scatter_rows<kHasFixedOrder<kOrder, Value>>({temp, temp_bytes}, call, stream);
}

// Sets each element of row keys[i] of `output` to the lesser of itself and that element of row i of
// `values`. NaN and zeros are treated as in scatter_min. The rest is as in scatter_add_rows.
template <class Keys, class Value>
CONTEND_HIDDEN cudaError_t scatter_min_rows(void* temp, std::size_t& temp_bytes, Keys keys,
                                            const Value* values, std::int64_t n, Value* output,
                                            std::int64_t rows, row_layout layout,
                                            cudaStream_t stream = nullptr) {
  using namespace detail;
  const KeepIn<Value, min_max::Keep::min> sink{output};
  return scatter_rows<false>({temp, temp_bytes}, row_call(keys, values, n, sink, rows, layout),
                             stream);
}

// The same with the greater.
template <class Keys, class Value>
CONTEND_HIDDEN cudaError_t scatter_max_rows(void* temp, std::size_t& temp_bytes, Keys keys,
                                            const Value* values, std::int64_t n, Value* output,
                                            std::int64_t rows, row_layout layout,
                                            cudaStream_t stream = nullptr) {
  using namespace detail;
  const KeepIn<Value, min_max::Keep::max> sink{output};
  return scatter_rows<false>({temp, temp_bytes}, row_call(keys, values, n, sink, rows, layout),
                             stream);
}

// Whether a row's old content counts as one more value of its mean.
enum class old_row { included, excluded };

// Sets each row of `output` to the mean of the rows of `values` that have its key. A row that no
// key names stays as it is. Integers are rounded down, and 16-bit floats are rounded once.
//
// A mean cannot be built from parts, so this call writes `output` as histogram writes its counts,
// with plain stores. The storage holds a sum for each element. Subnormal sums may be flushed to
// zero, also by a deterministic call. The rest is as in scatter_add_rows.
template <summation kOrder = summation::any_order, class Keys, class Value>
CONTEND_HIDDEN cudaError_t scatter_mean_rows(void* temp, std::size_t& temp_bytes, Keys keys,
                                             const Value* values, std::int64_t n, Value* output,
                                             std::int64_t rows, row_layout layout, old_row old,
                                             cudaStream_t stream = nullptr) {
  using namespace detail;
  using Sum = MeanSum<Value>;
  const auto call = row_call(keys, values, n, AddTo<Value>{output}, rows, layout);
  Storage storage(temp, temp_bytes);
  if (!call.has_valid_sizes()) return cudaErrorInvalidValue;
  if (n == 0 || layout.width == 0) return storage.unused();

  const std::int64_t cells = rows * layout.width;
  Sum* sums = storage.take<Sum>(cells);
  auto* counts = storage.take<std::int64_t>(rows);
  const auto add = [&](void* part, std::size_t& bytes) {
    const row_layout packed{layout.width, layout.value_stride, layout.width};
    return scatter_rows<kHasFixedOrder<kOrder, Value>>(
        {part, bytes}, row_call(keys, values, n, AddTo<Sum>{sums}, rows, packed), stream);
  };
  const auto count = [&](void* part, std::size_t& bytes) {
    return histogram(part, bytes, keys, n, counts, rows, stream);
  };
  std::size_t add_bytes = 0;
  std::size_t count_bytes = 0;
  CONTEND_TRY(add(nullptr, add_bytes));
  CONTEND_TRY(count(nullptr, count_bytes));
  void* part = storage.take<char>(std::max(add_bytes, count_bytes));
  return storage.then([&] {
    constexpr int kThreads = 256;
    if (!call.has_valid_arrays()) return cudaErrorInvalidValue;
    CONTEND_TRY(cudaMemsetAsync(sums, 0, cells * sizeof(Sum), stream));
    CONTEND_TRY(add(part, add_bytes));
    CONTEND_TRY(count(part, count_bytes));
    return launch(divide_by_counts<Value>, {ceil_div(cells, kThreads), kThreads}, stream, sums,
                  counts, output, rows, layout.width, layout.output_stride,
                  old == old_row::included);
  });
}

}  // namespace contend
