// Kernel launches that return their error, and the device facts that size them.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

// The library plans for no more shared memory per block than this, whatever the device has.
#ifndef CONTEND_MAX_SHARED_BYTES
#define CONTEND_MAX_SHARED_BYTES (1 << 30)
#endif

// For every kernel, and every function that calls the CUDA runtime or leads to such a call. Each
// shared library has a runtime of its own, which knows only that library's kernels. If these were
// exported, the loader would give all libraries the first one's copy, and their launches would
// fail.
#define CONTEND_HIDDEN __attribute__((visibility("hidden")))

// nvcc warns that the attribute is needless where a template's argument is in an unnamed namespace,
// as a user's functor often is. It crashes if the macro itself pushes and pops this setting.
#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#pragma nv_diag_suppress 1407
#endif
// CUDA 12 copies a kernel's attribute to a static stub, and the host compiler warns of that.
#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ < 13
#pragma GCC diagnostic ignored "-Wattributes"
#endif

#define CONTEND_TRY(call)                                             \
  do {                                                                \
    if (const cudaError_t status_ = (call); status_ != cudaSuccess) { \
      return status_;                                                 \
    }                                                                 \
  } while (false)

namespace contend::detail {

__host__ __device__ constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) {
  return (a + b - 1) / b;
}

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
    // What counts is what the kernel was compiled for: older PTX has no wait, even on a new card.
    cudaFuncAttributes compiled{};
    CONTEND_TRY(cudaFuncGetAttributes(&compiled, kernel));
    attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute.val.programmaticStreamSerializationAllowed = 1;
    config.numAttrs = compiled.ptxVersion >= 90 ? 1 : 0;
  }
  return cudaLaunchKernelEx(&config, kernel, args...);
}

// A caller's temporary storage may have any alignment, so sizes include `alignment` as slack.
template <class T>
T* align_temp(void* temp, std::size_t alignment = alignof(T)) {
  const auto address = reinterpret_cast<std::uintptr_t>(temp);
  return reinterpret_cast<T*>((address + alignment - 1) / alignment * alignment);
}

template <class T>
__device__ T* dynamic_shared() {
  extern __shared__ uint4 contend_dynamic_shared[];
  return reinterpret_cast<T*>(contend_dynamic_shared);
}

// The block fills shared memory with `word`, in whole 16-byte vectors. It does not synchronise.
__device__ inline void fill_shared(void* aligned, unsigned bytes, unsigned word) {
  for (unsigned i = threadIdx.x; i * 16 < bytes; i += blockDim.x) {
    static_cast<uint4*>(aligned)[i] = {word, word, word, word};
  }
}

}  // namespace contend::detail
