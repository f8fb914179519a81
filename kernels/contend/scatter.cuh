// Device-wide scatter-add: irregular updates to an array.
#pragma once

#include <type_traits>

#include "contend/detail/clear.cuh"
#include "contend/detail/engines/half_sums.cuh"
#include "contend/detail/engines/partitioned_sums.cuh"
#include "contend/detail/rounding.cuh"
#include "contend/scatter_rows.cuh"

namespace contend {
namespace detail {

template <class Key, class Value, class Rule>
CONTEND_HIDDEN cudaError_t scatter_by_sorting(void* temp, std::size_t& temp_bytes, const Key* keys,
                                              const Value* values, std::int64_t n, Value* output,
                                              Rule cell_of, float scale, const Device& device,
                                              cudaStream_t stream) {
  const auto add = [&](const SortedSums<SumOf<Value>, 1>& plan, std::int64_t first) {
    if (first == 0) CONTEND_TRY(cell_of.check_all(keys, n, stream));
    const CellOutput<Value> to{output, scale};
    if constexpr (sizeof(Value) <= 4) {
      const CarriedValues<Value> from{values + first};
      return plan.run(keys + first, from, to, stream, nullptr, from);
    } else {
      return plan.run(keys + first, Rows<const Value, 1, 1>{values + first, 1, 1}, to, stream);
    }
  };
  return in_sorted_batches<SumOf<Value>, 1>(temp, temp_bytes, Storage(temp), n, 1, cell_of.bins,
                                            device, add);
}

// `Cell` is `Value`, or float for 16-bit floats, whose sums it clears first. `temp` is for `plan`.
template <class Key, class Value, class Rule, class Cell>
CONTEND_HIDDEN cudaError_t add_to_cells(const SplitPlan<Key, Value>& plan, void* temp,
                                        const Key* keys, const Value* values, std::int64_t n,
                                        Cell* output, Rule cell_of, const Device& device,
                                        cudaStream_t stream) {
  if constexpr (SplitPlan<Key, Value>::kSuitsTypes) {
    if (plan.pays()) {
      return plan.run(temp, keys, values, n, cell_of, output, device, stream);
    }
  }
  if constexpr (kIsHalf<Value>) CONTEND_TRY(clear(output, cell_of.bins, device, stream));
  return launch_scatter_cached(keys, values, n, cell_of, output, device, stream);
}

template <class Key, class Value, class Rule>
CONTEND_HIDDEN cudaError_t scatter_by_atomics(void* temp, std::size_t& temp_bytes, const Key* keys,
                                              const Value* values, std::int64_t n, Value* output,
                                              Rule cell_of, [[maybe_unused]] float scale,
                                              const Device& device, cudaStream_t stream) {
  const std::int64_t cells = cell_of.bins;
  const SplitPlan<Key, Value> plan(n, cells, device);
  Storage storage(temp);
  [[maybe_unused]] float* sums = storage.take<float>(kIsHalf<Value> ? cells : 0);
  void* for_plan = storage.take<char>(plan.pays() ? plan.temp_bytes() : 0);
  if (temp == nullptr) {
    temp_bytes = storage.bytes();
    return cudaSuccess;
  }
  if (temp_bytes < storage.bytes()) return cudaErrorInvalidValue;

  if constexpr (kIsHalf<Value>) {
    constexpr int kThreads = 256;
    CONTEND_TRY(add_to_cells(plan, for_plan, keys, values, n, sums, cell_of, device, stream));
    return launch(round_into_output<Value>, {ceil_div(cells + 1, 2 * kThreads), kThreads}, stream,
                  sums, cells, scale, output);
  } else {
    return add_to_cells(plan, for_plan, keys, values, n, output, cell_of, device, stream);
  }
}

// scatter_add, with the sums of 16-bit floats multiplied by `scale` before they are rounded.
// `cell_of` is like a KeyIsBin of `cells`.
template <summation kOrder, class Key, class Value, class Rule>
CONTEND_HIDDEN cudaError_t add_values(void* temp, std::size_t& temp_bytes, const Key* keys,
                                      const Value* values, std::int64_t n, Value* output,
                                      std::int64_t cells, Rule cell_of, float scale,
                                      cudaStream_t stream) {
  static_assert(std::is_integral_v<Key>, "keys are integers");
  static_assert(kCanAdd<Value>,
                "values are 32- or 64-bit integers, float, double, __half or __nv_bfloat16");
  if (n < 0 || cells < 1 || cells > kMostBins) return cudaErrorInvalidValue;
  if (temp == nullptr) temp_bytes = 1;
  if (n == 0) return cudaSuccess;
  if (temp != nullptr && (keys == nullptr || values == nullptr || output == nullptr ||
                          overlap(output, cells, keys, n) || overlap(output, cells, values, n))) {
    return cudaErrorInvalidValue;
  }
  Device device;
  CONTEND_TRY(current_device(device));

  if constexpr (kOrder == summation::deterministic && !std::is_integral_v<Value>) {
    return scatter_by_sorting(temp, temp_bytes, keys, values, n, output, cell_of, scale, device,
                              stream);
  } else {
    if constexpr (kIsHalf<Value>) {
      if (few_cells_are_touched(n, cells)) {
        return scatter_by_sorting(temp, temp_bytes, keys, values, n, output, cell_of, scale, device,
                                  stream);
      }
    }
    return scatter_by_atomics(temp, temp_bytes, keys, values, n, output, cell_of, scale, device,
                              stream);
  }
}

}  // namespace detail

// Adds values[i] to output[keys[i]] for each i in [0, n). It does not clear `output`, and updates
// it atomically, so several calls may add to it at once. An item whose key is outside [0, cells) is
// ignored. With `temp` null it only sets `temp_bytes`, which does not depend on the pointers.
//
// __half and __nv_bfloat16 are summed in float, and rounded into the output once (in a
// deterministic call, once per 2^30 items). Subnormal floats may be flushed to zero.
//
// Pointers need only their type's alignment. A 16-bit update reads and writes the aligned 32-bit
// word around its cell, and keeps the other half's value. That word must lie inside an allocation.
// Errors: cudaErrorInvalidValue if n is negative, `cells` is outside [1, 2^31], a pointer is null
// while n is not 0, `output` overlaps an input, or `temp_bytes` is too small; or else the error of
// a launch.
template <summation kOrder, class Key, class Value>
CONTEND_HIDDEN cudaError_t scatter_add(void* temp, std::size_t& temp_bytes, const Key* keys,
                                       const Value* values, std::int64_t n, Value* output,
                                       std::int64_t cells, cudaStream_t stream = nullptr) {
  return detail::add_values<kOrder>(temp, temp_bytes, keys, values, n, output, cells,
                                    detail::KeyIsBin{static_cast<unsigned>(cells)}, 1, stream);
}

// The same, with floats added in no fixed order.
template <class Key, class Value>
CONTEND_HIDDEN cudaError_t scatter_add(void* temp, std::size_t& temp_bytes, const Key* keys,
                                       const Value* values, std::int64_t n, Value* output,
                                       std::int64_t cells, cudaStream_t stream = nullptr) {
  return scatter_add<summation::any_order>(temp, temp_bytes, keys, values, n, output, cells,
                                           stream);
}

}  // namespace contend
