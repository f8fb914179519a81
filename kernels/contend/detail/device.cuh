// The facts of the current device that size a launch.
#pragma once

#include <algorithm>

#include "contend/detail/host_calls.cuh"

// The library plans for no more shared memory per block than this, whatever the device has.
#ifndef CONTEND_MAX_SHARED_BYTES
#define CONTEND_MAX_SHARED_BYTES (1 << 30)
#endif

namespace contend::detail {

struct Device {
  int sm_count = 0;
  int shared_bytes = 0;  // the most that one block can have
  int l2_bytes = 0;
};

CONTEND_HIDDEN inline cudaError_t current_device(Device& device) {
  int index = 0;
  CONTEND_TRY(cudaGetDevice(&index));
  CONTEND_TRY(cudaDeviceGetAttribute(&device.sm_count, cudaDevAttrMultiProcessorCount, index));
  CONTEND_TRY(
      cudaDeviceGetAttribute(&device.shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, index));
  CONTEND_TRY(cudaDeviceGetAttribute(&device.l2_bytes, cudaDevAttrL2CacheSize, index));
  device.shared_bytes = std::min(device.shared_bytes, CONTEND_MAX_SHARED_BYTES);
  return cudaSuccess;
}

}  // namespace contend::detail
