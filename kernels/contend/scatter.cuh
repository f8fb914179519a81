// Device-wide scatter-add: irregular updates to an array.
#pragma once

#include <type_traits>

#include "contend/detail/scatter_partitioned.cuh"

namespace contend {

// Adds values[i] to output[keys[i]] for each i. It does not clear `output`. An item whose key is
// outside [0, cells) is ignored. Floats are added in no fixed order, so the last bits may differ
// between runs. With `temp` null it only sets `temp_bytes`.
//
// Sums of __half and __nv_bfloat16 can be far too small: each of a cell's many partial sums is
// rounded as it is added to the output, and is lost if it is small beside the total. Where a cell
// gets hundreds of values, sum in float and convert afterwards.
template <class Key, class Value>
CONTEND_HIDDEN cudaError_t scatter_add(void* temp, std::size_t& temp_bytes, const Key* keys,
                                       const Value* values, std::int64_t n, Value* output,
                                       std::int64_t cells, cudaStream_t stream = nullptr) {
  using namespace detail;
  static_assert(std::is_integral_v<Key>, "keys are integers");
  static_assert(kCanAdd<Value>,
                "values are 32- or 64-bit integers, float, double, __half or __nv_bfloat16");
  if (n < 0 || cells < 1 || cells > kMostBins) return cudaErrorInvalidValue;
  Device device;
  CONTEND_TRY(current_device(device));
  const SplitPlan<Key, Value> plan(n, cells, device);
  const std::size_t needed = plan.pays() ? plan.temp_bytes() : 1;
  if (temp == nullptr) {
    temp_bytes = needed;
    return cudaSuccess;
  }
  if (n == 0) return cudaSuccess;
  if (temp_bytes < needed || keys == nullptr || values == nullptr || output == nullptr) {
    return cudaErrorInvalidValue;
  }

  if constexpr (SplitPlan<Key, Value>::kSuitsTypes) {
    if (plan.pays()) {
      const cudaError_t status =
          plan.run(temp, keys, values, n, output, static_cast<unsigned>(cells), device, stream);
      // As under MPS, where a process may have only some of the SMs.
      if (status != cudaErrorCooperativeLaunchTooLarge) return status;
      static_cast<void>(cudaGetLastError());
    }
  }
  return launch_scatter_cached(keys, values, n, KeyIsBin{static_cast<unsigned>(cells)}, output,
                               device, stream);
}

}  // namespace contend
