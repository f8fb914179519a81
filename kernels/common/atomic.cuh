// Short names for libcu++'s atomics, and the simplest lock made of them.
#pragma once

#include <cuda/atomic>

#include "common/index.cuh"

namespace contend::bench {

constexpr auto kRelaxed = cuda::memory_order_relaxed;
constexpr auto kAcquire = cuda::memory_order_acquire;
constexpr auto kRelease = cuda::memory_order_release;
constexpr auto kAcqRel = cuda::memory_order_acq_rel;
constexpr auto kDevice = cuda::thread_scope_device;

template <cuda::thread_scope Scope = kDevice, class T>
__device__ cuda::atomic_ref<T, Scope> atomic(T& word) {
  return cuda::atomic_ref<T, Scope>(word);
}

// Runs `section` if the lock is free. Acquire and release make plain data safe inside it.
template <cuda::thread_scope Scope = kDevice, class Section>
__device__ bool try_under_lock(u32& lock, Section section) {
  if (atomic<Scope>(lock).exchange(1, kAcquire) != 0) return false;
  section();
  atomic<Scope>(lock).store(0, kRelease);
  return true;
}

// A word with a cache line to itself.
struct alignas(128) Line {
  u32 word;
};

}  // namespace contend::bench
