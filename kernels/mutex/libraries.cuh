// NVIDIA's lock and Contend's, as a user calls them. Contend's have their own watchdog.
#pragma once

#include <cuda/semaphore>

#include "contend/delegated_mutex.cuh"
#include "contend/fair_mutex.cuh"
#include "contend/mutex.cuh"
#include "mutex/sections.cuh"

namespace contend::bench {

// Its acquire() has no deadline, so its workloads are kept small.
template <cuda::thread_scope Scope = kDevice>
struct SemaphoreLock {
  cuda::binary_semaphore<Scope> semaphore{1};

  __device__ bool lock(SpinLimit) {
    semaphore.acquire();
    return true;
  }
  __device__ void unlock() { semaphore.release(); }
};

// acquire() sleeps between its polls. This never does, which wins where a lock has few contenders.
template <cuda::thread_scope Scope = kDevice>
struct TrySemaphore : SemaphoreLock<Scope> {
  template <class Section>
  __device__ bool run(const Sections& sections, Section section) {
    return spin_until(sections.limit, [&] {
      if (!this->semaphore.try_acquire()) return false;
      section();
      this->unlock();
      return true;
    });
  }
};

template <cuda::thread_scope Scope = kDevice>
struct TunedLock {
  basic_mutex<Scope> mutex;

  __device__ bool lock(SpinLimit) {
    mutex.lock();
    return true;
  }
  __device__ void unlock() { mutex.unlock(); }

  template <class Section>
  __device__ bool run(const Sections&, Section section) {
    mutex.with_lock(section);
    return true;
  }
};

struct TunedBlockLock : TunedLock<> {
  template <class Section>
  __device__ bool run(const Sections&, Section section) {
    mutex.with_lock(whole_block{}, section);
    return true;
  }
};

template <cuda::thread_scope Scope = kDevice>
struct FairLock {
  basic_fair_mutex<Scope> mutex;

  __device__ bool lock(SpinLimit) {
    mutex.lock();
    return true;
  }
  __device__ void unlock() { mutex.unlock(); }
};

struct DelegatedLock {
  delegated_mutex<u32> mutex;

  template <class Section>
  __device__ bool run(const Sections&, Section section) {
    mutex.run(section.argument, section.update);
    return true;
  }
};

}  // namespace contend::bench
