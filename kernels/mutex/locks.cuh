// Locks in the shape that run_sections() takes.
#pragma once

#include <cuda/semaphore>

#include "common/patience.cuh"
#include "contend/mutex.cuh"

namespace contend::bench {

// The lock that most code has. Fine with a few contenders; with many, their failed attempts queue
// at the lock's address in front of the holder's release.
struct FencedCasLock {
  u32 word;

  template <class Section>
  __device__ bool run(SpinLimit limit, Section section) {
    if (!spin_until(limit, [&] { return atomicCAS(&word, 0, 1) == 0; })) return false;
    __threadfence();  // the old atomics are relaxed, so the fences do the acquire and the release
    section();
    __threadfence();
    atomicExch(&word, 0);
    return true;
  }
};

// NVIDIA's, through its plain acquire(). That has no deadline, so its workloads are kept small.
struct SemaphoreLock {
  cuda::binary_semaphore<cuda::thread_scope_device> semaphore{1};

  template <class Section>
  __device__ bool run(SpinLimit, Section section) {
    semaphore.acquire();
    section();
    semaphore.release();
    return true;
  }
};

// The library's, which has its own watchdog.
struct TunedLock {
  contend::mutex mutex;

  template <class Section>
  __device__ bool run(SpinLimit, Section section) {
    mutex.with_lock(section);
    return true;
  }
};

}  // namespace contend::bench
