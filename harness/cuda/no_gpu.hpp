// Why a GPU cannot be used, in words that say what to do about it.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

namespace contend::bench {

// What the CUDA runtime answered. Versions are CUDA's: 13000 is 13.0.
struct DriverAnswer {
  cudaError_t status = cudaSuccess;
  int driver_version = 0;
  int runtime_version = 0;
  int device_count = 0;
  int compute_capability = 0;  // of the device asked for
};

std::string dotted_cuda_version(int version);

// Both return nothing if the device can be used.
std::string why_no_gpu(int device, const DriverAnswer& answer);
std::string why_no_gpu(int device);

}  // namespace contend::bench
