// Zeroes memory with a kernel. Unlike a memset, it lets the next kernel start beside it.
#pragma once

#include "contend/detail/launch.cuh"
#include "contend/detail/rounding.cuh"

namespace contend::detail {

template <class T>
struct Zeros {
  T* items;
  std::int64_t n;

  __device__ void write() const {
    const std::int64_t stride = std::int64_t{gridDim.x} * blockDim.x;
    for (std::int64_t i = blockIdx.x * std::int64_t{blockDim.x} + threadIdx.x; i < n; i += stride) {
      items[i] = T{};
    }
  }
};

template <class... T>
CONTEND_HIDDEN __global__ void clear_kernel(Zeros<T>... arrays) {
  release_next_kernel();
  (arrays.write(), ...);
}

// Small enough to share each SM with the kernel that follows.
constexpr int kClearThreads = 256;

inline Grid grid_to_clear(std::int64_t n, const Device& device) {
  constexpr int kBlocksPerSm = 2;
  return {std::clamp<std::int64_t>(ceil_div(n, kClearThreads), 1, kBlocksPerSm * device.sm_count),
          kClearThreads};
}

// `more` are short arrays to clear as well, for which a launch of their own would be all cost.
template <class T, class... More>
CONTEND_HIDDEN cudaError_t clear(T* items, std::int64_t n, const Device& device,
                                 cudaStream_t stream, Zeros<More>... more) {
  return launch(clear_kernel<T, More...>, grid_to_clear(n, device), stream, Zeros<T>{items, n},
                more...);
}

}  // namespace contend::detail
