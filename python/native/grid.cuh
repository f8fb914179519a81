// The launches of the module's own small kernels, which give each item a thread.
#pragma once

#include <cstdint>

namespace contend::python {

constexpr int kThreads = 256;

inline unsigned blocks_for(std::int64_t items) {
  return static_cast<unsigned>((items + kThreads - 1) / kThreads);
}

__device__ inline std::int64_t own_item() {
  return blockIdx.x * std::int64_t{kThreads} + threadIdx.x;
}

}  // namespace contend::python
