// Ways for a kernel to add N floats to a record of N sums. Each thread makes its own adder.
#pragma once

#include "common/index.cuh"
#include "contend/warp.cuh"

namespace contend::bench {

// The kernel as people first write it.
struct AddEachValue {
  float* sums;

  template <int N>
  __device__ void operator()(u32 record, const float (&values)[N]) const {
#pragma unroll
    for (int i = 0; i < N; ++i) atomicAdd(sums + record * N + i, values[i]);
  }
};

// Groups the lanes again for every value.
struct WarpAddEachValue {
  float* sums;

  template <int N>
  __device__ void operator()(u32 record, const float (&values)[N]) const {
#pragma unroll
    for (int i = 0; i < N; ++i) warp_add(sums + record * N + i, values[i]);
  }
};

struct WarpAddRecord {
  float* sums;

  template <int N>
  __device__ void operator()(u32 record, const float (&values)[N]) const {
    warp_add(sums + record * N, values);
  }
};

template <int N>
__device__ float magnitude(const float (&values)[N]) {
  float sum = 0;
#pragma unroll
  for (const float value : values) sum += fabsf(value);
  return sum;
}

// No atomics. The thread stores the magnitude of all its values, so that it has to compute them.
struct AddToRegister {
  float* of_thread;  // the launch's first
  float total = 0;

  template <int N>
  __device__ void operator()(u32 /*record*/, const float (&values)[N]) {
    total += magnitude(values);
  }

  __device__ ~AddToRegister() { of_thread[thread_index()] = total; }
};

// For the expected answer. A record has one more sum here, of the magnitudes of its values.
struct AddInDouble {
  double* sums;

  template <int N>
  __device__ void operator()(u32 record, const float (&values)[N]) const {
    double* to = sums + record * i64{N + 1};
    for (int i = 0; i < N; ++i) atomicAdd(to + i, values[i]);
    atomicAdd(to + N, magnitude(values));
  }
};

}  // namespace contend::bench
