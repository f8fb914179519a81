// Device-wide scatter-min and scatter-max: the least or the greatest value of each key.
#pragma once

#include "contend/detail/core/reduce_values.cuh"
#include "contend/inputs.cuh"

namespace contend {
namespace detail {

template <min_max::Keep kKeep, class Keys, class Values, class Value>
CONTEND_HIDDEN cudaError_t keep_values(Storage storage, Keys keys, Values values, std::int64_t n,
                                       Value* output, std::int64_t cells, cudaStream_t stream) {
  check_scatter_types<Keys, Value>();
  static_assert(std::is_same_v<ItemOf<Values>, Value>, "values have the output's type");
  return scatter_values<false>(storage, keys, KeyIsBin{static_cast<unsigned>(cells)}, values, n,
                               KeepIn<Value, kKeep>{output}, cells, stream);
}

}  // namespace detail

// Sets output[keys[i]] to the lesser of itself and values[i], for each i in [0, n). It does not
// clear `output`, and updates it atomically, so several of these calls may use it at once. An item
// whose key is outside [0, cells) is ignored. With `temp` null it only sets `temp_bytes`. Otherwise
// it queues the work on `stream`, and neither allocates nor synchronises.
//
// Keys are integers. Values are 32- or 64-bit integers, float, double, __half or __nv_bfloat16.
// The result has the same bits in whatever order the items come:
// - A cell that holds a NaN keeps it. Any other cell that is sent a NaN becomes a quiet NaN, whose
//   sign and payload do not depend on the one sent.
// - -0 is less than +0. Infinities and subnormal values compare as numbers, and none is flushed.
//
// Preconditions:
// - `keys` and `values` hold n items, and `output` holds `cells`, in memory that the current device
//   can reach. Each needs only its type's alignment.
// - A 16-bit update reads and writes the aligned 32-bit word around its cell, and keeps the other
//   half's value. That word must lie inside an allocation.
//
// Returns cudaErrorInvalidValue, and queues nothing, if n is negative or `cells` is outside
// [1, 2^31], or if n is positive and `temp_bytes` is too small, an array is null or `output`
// overlaps another. Otherwise it returns the CUDA runtime's status.
template <class Keys, class Values, class Value>
CONTEND_HIDDEN cudaError_t scatter_min(void* temp, std::size_t& temp_bytes, Keys keys,
                                       Values values, std::int64_t n, Value* output,
                                       std::int64_t cells, cudaStream_t stream = nullptr) {
  return detail::keep_values<detail::min_max::Keep::min>({temp, temp_bytes}, keys, values, n,
                                                         output, cells, stream);
}

// Sets output[keys[i]] to the greater of itself and values[i]. NaN wins here too, and the
// preconditions and errors are those of scatter_min.
template <class Keys, class Values, class Value>
CONTEND_HIDDEN cudaError_t scatter_max(void* temp, std::size_t& temp_bytes, Keys keys,
                                       Values values, std::int64_t n, Value* output,
                                       std::int64_t cells, cudaStream_t stream = nullptr) {
  return detail::keep_values<detail::min_max::Keep::max>({temp, temp_bytes}, keys, values, n,
                                                         output, cells, stream);
}

}  // namespace contend
