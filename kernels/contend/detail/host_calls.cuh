// What a function that calls the CUDA runtime needs: hidden linkage, and passing errors on.
#pragma once

#include <cuda_runtime.h>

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
