// Plain ways to keep the greater (kMax) or the lesser of a cell and a value.
#pragma once

#include "common/atomic.cuh"
#include "maximum/maxima.cuh"

namespace contend::bench {

// One integer atomic, with no load before it. Floats take the atomic that suits their sign.
template <bool kMax>
struct KeepByIntegers {
  __device__ void operator()(int* cell, int value) const {
    kMax ? atomicMax(cell, value) : atomicMin(cell, value);
  }

  __device__ void operator()(float* cell, float value) const {
    if constexpr (kMax) {
      MaxByIntegers{}(cell, value);
    } else if (signbit(value)) {
      atomicMax(reinterpret_cast<u32*>(cell), __float_as_uint(value));
    } else {
      atomicMin(reinterpret_cast<int*>(cell), __float_as_int(value));
    }
  }
};

// For floats, libcu++ uses a compare-and-swap loop.
template <bool kMax>
struct KeepByAtomicRef {
  template <class Value>
  __device__ void operator()(Value* cell, Value value) const {
    kMax ? atomic(*cell).fetch_max(value, kRelaxed) : atomic(*cell).fetch_min(value, kRelaxed);
  }
};

}  // namespace contend::bench
