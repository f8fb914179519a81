// A block's dynamic shared memory.
#pragma once

#include <cuda_runtime.h>

namespace contend::detail {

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
