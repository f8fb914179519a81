// How many SMs a stream may use. A green context (CUDA 12.4) gives its streams only some of them.
#pragma once

#include <cuda.h>

#include "contend/detail/device.cuh"

namespace contend::detail {

#if CUDA_VERSION >= 12040
// The driver's function `name`, as it was in CUDA `version`, or null if the driver has none. Asking
// the runtime for it spares the user from linking libcuda.
template <class Function>
CONTEND_HIDDEN Function* driver_function(const char* name,
                                         [[maybe_unused]] unsigned version = 12040) {
  void* found = nullptr;
#if CUDART_VERSION >= 12050
  const cudaError_t status =
      cudaGetDriverEntryPointByVersion(name, &found, version, cudaEnableDefault);
#else
  const cudaError_t status = cudaGetDriverEntryPoint(name, &found, cudaEnableDefault);
#endif
  if (status == cudaSuccess) return reinterpret_cast<Function*>(found);
  static_cast<void>(cudaGetLastError());
  return nullptr;
}

// Fills `sms` with those of the stream's context. False if the driver cannot tell.
CONTEND_HIDDEN inline bool find_sms(cudaStream_t stream, CUdevResource& sms) {
  static const auto context_of = driver_function<CUresult(CUstream, CUcontext*)>("cuStreamGetCtx");
  static const auto resource_of =
      driver_function<decltype(cuCtxGetDevResource)>("cuCtxGetDevResource");
  // Unlike several other queries of a stream, this one is allowed during a capture.
  if (CUcontext context = nullptr;
      context_of && resource_of && context_of(stream, &context) == CUDA_SUCCESS &&
      resource_of(context, &sms, CU_DEV_RESOURCE_TYPE_SM) == CUDA_SUCCESS) {
    return true;
  }

  // A driver may refuse to treat a green context as an ordinary one.
  static const auto green_context_of =
      driver_function<decltype(cuStreamGetGreenCtx)>("cuStreamGetGreenCtx");
  static const auto green_resource_of =
      driver_function<decltype(cuGreenCtxGetDevResource)>("cuGreenCtxGetDevResource");
  CUgreenCtx green = nullptr;
  return green_context_of && green_resource_of &&
         green_context_of(stream, &green) == CUDA_SUCCESS && green != nullptr &&
         green_resource_of(green, &sms, CU_DEV_RESOURCE_TYPE_SM) == CUDA_SUCCESS;
}
#endif

// What a cooperative launch on `stream` must be sized for: from 1 to device.sm_count. The stream
// may be capturing a graph.
CONTEND_HIDDEN inline int usable_sms(const Device& device, [[maybe_unused]] cudaStream_t stream) {
#if CUDA_VERSION >= 12040
  if (CUdevResource sms{}; find_sms(stream, sms) && sms.sm.smCount > 0) {
    return std::min(static_cast<int>(sms.sm.smCount), device.sm_count);
  }
#endif
  return device.sm_count;
}

}  // namespace contend::detail
