// One operation after another on an array, as fast as the memory system takes them.
#pragma once

#include "common/index.cuh"

namespace contend::bench {

// Each pass over 2^bits operations touches every cell once, so each cell's total is known.
struct Coalesced {
  int bits;
  __device__ u32 operator()(u32 i) const { return i & ((1U << bits) - 1); }
};

struct Shuffled {
  int bits;
  __device__ u32 operator()(u32 i) const { return shuffle_bits(i, bits); }
};

// The compiler sees that every lane has this address, and merges a warp's integer adds into one.
struct VisiblyUniform {
  __device__ u32 operator()(u32) const { return 0; }
};

// Relaxed at device scope, and the result unused: a RED instruction.
struct AtomicAdd {
  template <class T>
  __device__ void operator()(T* cell, T value) const {
    atomicAdd(cell, value);
  }
};

struct PlainStore {
  template <class T>
  __device__ void operator()(T* cell, T value) const {
    __stwb(cell, value);  // an ordinary store, which the compiler may not drop as redundant
  }
};

constexpr int kUpdateThreads = 256;
constexpr int kUpdatesPerThread = 16;

template <class T, class Address, class Operation>
__global__ void update_cells(T* cells, T value, Address cell_of, Operation operation) {
  const u32 first = blockIdx.x * (kUpdateThreads * kUpdatesPerThread) + threadIdx.x;
#pragma unroll
  for (int i = 0; i < kUpdatesPerThread; ++i) {
    operation(cells + cell_of(first + i * kUpdateThreads), value);
  }
}

}  // namespace contend::bench
