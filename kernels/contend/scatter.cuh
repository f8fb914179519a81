// Device-wide scatter-add: irregular updates to an array.
#pragma once

#include "contend/detail/core/reduce_values.cuh"
#include "contend/inputs.cuh"
#include "contend/scatter_rows.cuh"

namespace contend {

// Adds values[i] to output[keys[i]] for each i in [0, n). It does not clear `output`, and updates
// it atomically, so several calls may add to it at once. An item whose key is outside [0, cells) is
// ignored. With `temp` null it only sets `temp_bytes`, which does not depend on the pointers.
//
// Values have the output's type, except that float and the 16-bit floats may be mixed. inputs.cuh
// has ways to compute keys and values on the fly.
//
// __half and __nv_bfloat16 are summed in float, and rounded into the output once (in a
// deterministic call, once per 2^30 items). Subnormal floats may be flushed to zero.
//
// Pointers need only their type's alignment. A 16-bit update reads and writes the aligned 32-bit
// word around its cell, and keeps the other half's value. That word must lie inside an allocation.
// Errors: cudaErrorInvalidValue if n is negative, `cells` is outside [1, 2^31], a pointer is null
// while n is not 0, `output` overlaps an input, or `temp_bytes` is too small; or else the error of
// a launch.
template <summation kOrder, class Keys, class Values, class Cell>
CONTEND_HIDDEN cudaError_t scatter_add(void* temp, std::size_t& temp_bytes, Keys keys,
                                       Values values, std::int64_t n, Cell* output,
                                       std::int64_t cells, cudaStream_t stream = nullptr) {
  using namespace detail;
  check_scatter_types<Keys, Cell>();
  check_sum_types<ItemOf<Values>, Cell>();
  return scatter_values<kHasFixedOrder<kOrder, Cell>>(
      {temp, temp_bytes}, keys, KeyIsBin{static_cast<unsigned>(cells)}, values, n,
      AddTo<Cell>{output}, cells, stream);
}

// The same, with floats added in no fixed order.
template <class Keys, class Values, class Cell>
CONTEND_HIDDEN cudaError_t scatter_add(void* temp, std::size_t& temp_bytes, Keys keys,
                                       Values values, std::int64_t n, Cell* output,
                                       std::int64_t cells, cudaStream_t stream = nullptr) {
  return scatter_add<summation::any_order>(temp, temp_bytes, keys, values, n, output, cells,
                                           stream);
}

}  // namespace contend
