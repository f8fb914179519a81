#include "support/scheduling.hpp"

#include <map>
#include <memory>

#include "harness/cuda/gpu.hpp"

namespace contend::bench {

extern const char* const lockstep_ptx;

#if CUDART_VERSION >= 12080
namespace {

using Library = std::unique_ptr<CUlib_st, decltype(&cudaLibraryUnload)>;

// The driver compiles the text when it is loaded or first used, so either step may refuse it.
void check_accepted(cudaError_t status, const std::string& target) {
  if (status == cudaErrorInvalidPtx || status == cudaErrorUnsupportedPtxVersion ||
      status == cudaErrorNoKernelImageForDevice || status == cudaErrorJitCompilerNotFound ||
      status == cudaErrorJitCompilationDisabled) {
    static_cast<void>(cudaGetLastError());  // so that the next case does not inherit it
    throw Skip("the driver does not compile this PTX for " + target + ": " +
               cudaGetErrorString(status));
  }
  check(status);
}

Library load_for(const std::string& target) {
  const std::string compiled_for = ".target sm_75";
  std::string text = lockstep_ptx;
  text.replace(text.find(compiled_for), compiled_for.size(), ".target " + target);
  cudaLibrary_t library = nullptr;
  check_accepted(
      cudaLibraryLoadData(&library, text.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
      target);
  return {library, cudaLibraryUnload};
}

}  // namespace

const void* scheduled_kernel(const Axes& axes, const std::string& name) {
  static std::map<std::string, Library> libraries;
  const std::string target = axes.is("scheduling", "lockstep") ? "sm_60" : "sm_75";
  if (!libraries.contains(target)) libraries.emplace(target, load_for(target));
  cudaKernel_t kernel = nullptr;
  check_accepted(cudaLibraryGetKernel(&kernel, libraries.at(target).get(), name.c_str()), target);
  cudaFuncAttributes attributes{};
  check_accepted(cudaFuncGetAttributes(&attributes, kernel), target);
  return kernel;
}
#else
const void* scheduled_kernel(const Axes& /*axes*/, const std::string& /*name*/) {
  throw Skip("loading PTX at run time needs a build with CUDA 12.8 or later");
}
#endif

void launch_scheduled(const void* kernel, Shape shape, void* argument) {
  check(cudaLaunchKernel(kernel, dim3(shape.grid), dim3(shape.block), &argument, 0, stream()));
}

}  // namespace contend::bench
