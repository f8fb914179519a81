// Kernel launches that return their error.
#pragma once

#include <cstddef>
#include <cstdint>

#include "contend/detail/device.cuh"

namespace contend::detail {

enum class Start {
  in_order,
  // From sm_90 the kernel may start while the one before it runs. It must call
  // wait_for_previous_kernel() before it touches anything that one writes.
  early,
  // All blocks at once, or the launch fails. Only then may blocks wait for each other.
  cooperative,
};

struct Grid {
  std::int64_t blocks = 1;
  int threads = 1;
  std::size_t shared_bytes = 0;
  Start start = Start::in_order;
};

// Lets a kernel launched with Start::early begin now.
__device__ inline void release_next_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Returns once the previous kernel has ended and its writes are visible.
__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Raises the limit to the device's and not to this launch's, so that host threads cannot race.
template <class Kernel>
CONTEND_HIDDEN cudaError_t allow_shared_bytes(Kernel kernel, std::size_t bytes) {
  if (bytes == 0) return cudaSuccess;
  cudaFuncAttributes attributes{};
  CONTEND_TRY(cudaFuncGetAttributes(&attributes, kernel));
  if (bytes <= static_cast<std::size_t>(attributes.maxDynamicSharedSizeBytes)) return cudaSuccess;
  Device device;
  CONTEND_TRY(current_device(device));
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              device.shared_bytes - static_cast<int>(attributes.sharedSizeBytes));
}

// Sets `grid.blocks` to as many as the device holds at once.
template <class Kernel>
CONTEND_HIDDEN cudaError_t fill_device(Kernel kernel, int sm_count, Grid& grid) {
  CONTEND_TRY(allow_shared_bytes(kernel, grid.shared_bytes));
  int per_sm = 0;
  CONTEND_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, kernel, grid.threads,
                                                            grid.shared_bytes));
  grid.blocks = std::int64_t{per_sm} * sm_count;
  return per_sm > 0 ? cudaSuccess : cudaErrorLaunchOutOfResources;
}

// What counts is what a kernel was compiled for: older PTX lacks sm_90's instructions, even on a
// new card.
template <class Kernel>
CONTEND_HIDDEN cudaError_t is_compiled_for_sm90(Kernel kernel, bool& answer) {
  cudaFuncAttributes compiled{};
  CONTEND_TRY(cudaFuncGetAttributes(&compiled, kernel));
  answer = compiled.ptxVersion >= 90;
  return cudaSuccess;
}

template <class... Params, class... Args>
CONTEND_HIDDEN cudaError_t launch(void (*kernel)(Params...), const Grid& grid, cudaStream_t stream,
                                  Args... args) {
  if (grid.blocks > INT32_MAX) return cudaErrorInvalidConfiguration;
  CONTEND_TRY(allow_shared_bytes(kernel, grid.shared_bytes));
  cudaLaunchAttribute attribute{};
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(grid.blocks));
  config.blockDim = dim3(static_cast<unsigned>(grid.threads));
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = stream;
  config.attrs = &attribute;
  if (grid.start == Start::cooperative) {
    attribute.id = cudaLaunchAttributeCooperative;
    attribute.val.cooperative = 1;
    config.numAttrs = 1;
  } else if (grid.start == Start::early) {
    bool can_wait = false;
    CONTEND_TRY(is_compiled_for_sm90(kernel, can_wait));
    attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute.val.programmaticStreamSerializationAllowed = 1;
    config.numAttrs = can_wait ? 1 : 0;
  }
  return cudaLaunchKernelEx(&config, kernel, args...);
}

}  // namespace contend::detail
