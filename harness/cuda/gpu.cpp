#include "harness/cuda/gpu.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <string>

#include "harness/cuda/no_gpu.hpp"
#include "harness/workload.hpp"

namespace contend::bench {
namespace {

int chosen_device = 0;

int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, chosen_device));
  return value;
}

Gpu open_gpu() {
  if (const std::string reason = why_no_gpu(chosen_device); !reason.empty()) throw Skip(reason);
  check(cudaSetDevice(chosen_device));
  return {
      .sm_count = attribute(cudaDevAttrMultiProcessorCount),
      .compute_capability = attribute(cudaDevAttrComputeCapabilityMajor) * 10 +
                            attribute(cudaDevAttrComputeCapabilityMinor),
      .peak_clock_mhz = attribute(cudaDevAttrClockRate) / 1000,
      .l2_bytes = static_cast<std::size_t>(attribute(cudaDevAttrL2CacheSize)),
      .shared_bytes = static_cast<std::size_t>(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)),
      .has_watchdog = attribute(cudaDevAttrKernelExecTimeout) != 0,
  };
}

}  // namespace

void check(cudaError_t status, const char* file, int line) {
  if (status == cudaSuccess) return;
  // The file's name alone: the message goes into a result file, which holds no absolute path.
  const std::string message =
      fmt::format("{}: {} ({}:{})", cudaGetErrorName(status), cudaGetErrorString(status),
                  std::filesystem::path(file).filename().string(), line);
  if (status == cudaErrorLaunchTimeout) throw DeviceReset(message);
  throw CudaError(message);
}

void synchronize() { check(cudaStreamSynchronize(stream())); }

const char* kernel_name([[maybe_unused]] const void* kernel) {
  const char* name = "";
#if CUDART_VERSION >= 12030
  check(cudaFuncGetName(&name, kernel));
#endif
  return name;
}

void use_device(int index) { chosen_device = index; }

const Gpu& gpu() {
  static const Gpu facts = open_gpu();
  return facts;
}

}  // namespace contend::bench
