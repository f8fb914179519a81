// Ways to keep the maximum of floats, for which CUDA has no atomicMax.
#pragma once

#include "common/atomic.cuh"
#include "contend/atomic_min_max.cuh"

namespace contend::bench {

// What people usually write. Not a wait: an attempt fails only because another went through.
struct MaxByCasLoop {
  __device__ void operator()(float* cell, float value) const {
    auto* word = reinterpret_cast<int*>(cell);
    for (int seen = *static_cast<volatile int*>(word); __int_as_float(seen) < value;) {
      const int found = atomicCAS(word, seen, __float_as_int(value));
      if (found == seen) break;
      seen = found;
    }
  }
};

struct MaxByAtomicRef {
  __device__ void operator()(float* cell, float value) const {
    atomic(*cell).fetch_max(value, kRelaxed);
  }
};

// Floats compare as their bits do, but negative ones in reverse. With no load first, it wins where
// most values raise their cell.
struct MaxByIntegers {
  __device__ void operator()(float* cell, float value) const {
    if (signbit(value)) {
      atomicMin(reinterpret_cast<u32*>(cell), __float_as_uint(value));
    } else {
      atomicMax(reinterpret_cast<int*>(cell), __float_as_int(value));
    }
  }
};

struct MaxByLibrary {
  __device__ void operator()(float* cell, float value) const { atomic_max(cell, value); }
};

// Value i goes to cell i % size, and `size` is a power of two.
template <class Max>
__global__ void keep_maxima(const float* values, i64 first, i64 end, float* cells, u32 size) {
  const i64 i = first + thread_index();
  if (i < end) Max{}(cells + (i & size - 1), values[i]);
}

}  // namespace contend::bench
