// What every user's strategy on a GPU is given. These headers are a stable API: add to them, but
// remove nothing.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "harness/own.hpp"

namespace contend::bench {

class TempStorage;
void* next_temp(TempStorage& storage, std::size_t bytes);

// Pointers change between calls, so do not keep them.
struct GpuInput {
  // Device memory for `count` objects, uninitialised. Each call gives another array. It is
  // allocated outside the timing, so ask for the same sizes in the same order in every launch on
  // one input.
  template <class T = char>
  [[nodiscard]] T* temp(std::size_t count) const {
    return static_cast<T*>(next_temp(*storage, count * sizeof(T)));
  }

  cudaStream_t stream;  // Queue all work here. Do not wait for it, or call cudaMalloc.
  int sm_count;
  TempStorage* storage;
};

// One call for each value of the axis `type` that a strategy takes.
template <class Input>
using CallsByType = std::map<std::string, std::function<void(const Input&)>>;

}  // namespace contend::bench
