// Device-wide scatter-add: irregular updates to an array.
#pragma once

#include <type_traits>

#include "contend/detail/scatter_cached.cuh"

namespace contend {

// Adds values[i] to output[keys[i]] for each i. It does not clear `output`. An item whose key is
// outside [0, cells) is ignored. Floats are added in no fixed order, so the last bits may differ
// between runs. With `temp` null it only sets `temp_bytes`.
template <class Key, class Value>
cudaError_t scatter_add(void* temp, std::size_t& temp_bytes, const Key* keys, const Value* values,
                        std::int64_t n, Value* output, std::int64_t cells,
                        cudaStream_t stream = nullptr) {
  using namespace detail;
  static_assert(std::is_integral_v<Key>, "keys are integers");
  static_assert(kCanAdd<Value>,
                "values are 32- or 64-bit integers, float, double, __half or __nv_bfloat16");
  if (n < 0 || cells < 1 || cells > kMostBins) return cudaErrorInvalidValue;
  if (temp == nullptr) {
    temp_bytes = 1;
    return cudaSuccess;
  }
  if (n == 0) return cudaSuccess;
  if (keys == nullptr || values == nullptr || output == nullptr) return cudaErrorInvalidValue;

  using Cache = HotCache<SumOf<Value>, SpillSum<Value>>;
  Device device;
  CONTEND_TRY(current_device(device));
  const auto [grid, slot_bits] =
      plan_cache<Cache>(n, kScatterRows * kScatterPerLoad<Key, Value>, device);
  return launch(scatter_through_cache<Key, Value>, grid, stream, keys, values, n,
                KeyIsBin{static_cast<unsigned>(cells)}, output, slot_bits);
}

}  // namespace contend
