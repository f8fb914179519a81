// What the kernels in counters.cuh are given.
#pragma once

#include "common/patience.cuh"

namespace contend::bench {

struct Counting {
  u32* counter;
  u32* lock;
  SpinLimit limit;

  // False if the wait was given up.
  __device__ bool spin_for_lock() const {
    return spin_until(limit, [&] { return atomicCAS(lock, 0, 1) == 0; });
  }

  __device__ void count_and_unlock() const {
    __threadfence();
    ++*counter;
    __threadfence();
    atomicExch(lock, 0);
  }
};

}  // namespace contend::bench
