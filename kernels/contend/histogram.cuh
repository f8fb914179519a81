// Device-wide histogram.
#pragma once

#include <type_traits>

#include "contend/detail/clear.cuh"
#include "contend/detail/histogram_shared.cuh"

namespace contend {
namespace detail {

template <class Sample, class Rule, class Counter>
__global__ void count_in_global(const Sample* samples, std::int64_t n, Rule bin_of,
                                Counter* counts) {
  read_items(samples, n, [&](Sample sample) {
    if (const unsigned bin = bin_of(sample); bin < bin_of.bins) add_count(counts + bin, 1);
  });
}

}  // namespace detail

// Sets counts[b] to the number of keys equal to b, for b in [0, bins). Other keys are ignored.
// With `temp` null it only sets `temp_bytes`.
template <class Key, class Counter>
cudaError_t histogram(void* temp, std::size_t& temp_bytes, const Key* keys, std::int64_t n,
                      Counter* counts, std::int64_t bins, cudaStream_t stream = nullptr) {
  using namespace detail;
  if (n < 0 || bins < 1 || bins > kMostBins) return cudaErrorInvalidValue;
  if (temp == nullptr) {
    temp_bytes = 1;
    return cudaSuccess;
  }
  Device device;
  CONTEND_TRY(current_device(device));
  CONTEND_TRY(clear(counts, bins, device, stream));
  if (n == 0) return cudaSuccess;
  const KeyIsBin rule{static_cast<unsigned>(bins)};
  if (shared_copy_bytes<1>(bins) > static_cast<std::size_t>(device.shared_bytes)) {
    return launch(count_in_global<Key, KeyIsBin, Counter>, {device.sm_count, kHistogramThreads},
                  stream, keys, n, rule, counts);
  }
  return launch(count_in_shared<1, Key, KeyIsBin, Counter>,
                grid_of_copies<Key>(n, shared_copy_bytes<1>(bins), device), stream, keys, n, rule,
                counts);
}

}  // namespace contend
