// The plain atomic kernels that check_shapes.cu holds the library against.
#pragma once

#include "common/index.cuh"
#include "contend/detail/shared_memory.cuh"

namespace contend::bench {

struct PlainAdd {
  template <class T>
  __device__ void operator()(T* cell, T value) const {
    atomicAdd(cell, value);
  }
};

// Floats compare as signed integers do, except that two negative ones compare in reverse.
struct PlainMax {
  __device__ void operator()(int* cell, int value) const { atomicMax(cell, value); }
  __device__ void operator()(float* cell, float value) const {
    if (value >= 0) {
      atomicMax(reinterpret_cast<int*>(cell), __float_as_int(value));
    } else {
      atomicMin(reinterpret_cast<u32*>(cell), __float_as_uint(value));
    }
  }
};

// One atomic per element, with kEach elements per thread. Null `values` are all 1. Null `sources`
// give each item its own row.
template <int kEach, bool kHasRows, class Update, class Key, class T>
__global__ void update_elements(const Key* keys, const Key* sources, const T* values, u32 n,
                                u32 width, T* output) {
  if (!kHasRows) width = 1;
  T* cells[kEach];
  T loaded[kEach];
#pragma unroll
  for (u32 k = 0; k < kEach; ++k) {
    const u32 element = (blockIdx.x * kEach + k) * blockDim.x + threadIdx.x;
    const u32 i = min(element / width, n - 1);
    const u32 column = element % width;
    cells[k] = element / width < n ? output + i64(keys[i]) * width + column : nullptr;
    if (kHasRows && sources != nullptr) {
      loaded[k] = values[sources[i] * width + column];
    } else {
      loaded[k] = values != nullptr ? __ldcs(values + i64{i} * width + column) : 1;
    }
  }
#pragma unroll
  for (u32 k = 0; k < kEach; ++k) {
    if (cells[k] != nullptr) Update{}(cells[k], loaded[k]);
  }
}

// A copy of the bins in each block's shared memory.
__global__ void count_in_copies(const int* keys, i64 n, int* counts, int bins) {
  int* copy = detail::dynamic_shared<int>();
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) copy[bin] = 0;
  __syncthreads();
  for (i64 i = thread_index(); i < n; i += thread_count()) atomicAdd(copy + keys[i], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    if (copy[bin] != 0) atomicAdd(counts + bin, copy[bin]);
  }
}

}  // namespace contend::bench
