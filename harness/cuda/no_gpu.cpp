#include "harness/cuda/no_gpu.hpp"

#include <fmt/format.h>

#include "harness/cuda/gpu.hpp"

namespace contend::bench {
namespace {

constexpr int kOldestComputeCapability = 75;

}  // namespace

std::string dotted_cuda_version(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string why_no_gpu(int device, const DriverAnswer& answer) {
  if (answer.driver_version == 0) return "no NVIDIA driver is installed";
  if (answer.status == cudaErrorInsufficientDriver) {
    return fmt::format("the NVIDIA driver is too old: it supports CUDA {}, and this build needs {}",
                       dotted_cuda_version(answer.driver_version),
                       dotted_cuda_version(answer.runtime_version));
  }
  if (answer.status != cudaSuccess && answer.status != cudaErrorNoDevice) {
    return fmt::format("the NVIDIA driver did not start: {}", cudaGetErrorString(answer.status));
  }
  if (answer.device_count == 0) {
    return "the NVIDIA driver sees no device (check nvidia-smi and CUDA_VISIBLE_DEVICES)";
  }
  if (device >= answer.device_count) {
    return fmt::format("there is no device {}: the driver sees {}, numbered from 0", device,
                       answer.device_count);
  }
  if (answer.compute_capability < kOldestComputeCapability) {
    return fmt::format("device {} is sm_{}, and Contend needs sm_{} or later", device,
                       answer.compute_capability, kOldestComputeCapability);
  }
  return {};
}

std::string why_no_gpu(int device) {
  DriverAnswer answer{.runtime_version = CUDART_VERSION};
  answer.status = cudaGetDeviceCount(&answer.device_count);
  // A driver that cannot start may refuse this too; its status above then tells why.
  if (cudaDriverGetVersion(&answer.driver_version) != cudaSuccess) answer.driver_version = -1;
  if (answer.status == cudaSuccess && device < answer.device_count) {
    int major = 0;
    int minor = 0;
    check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
    check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device));
    answer.compute_capability = major * 10 + minor;
  }
  return why_no_gpu(device, answer);
}

}  // namespace contend::bench
