// A lock of your own, measured beside cuda::binary_semaphore and Contend's:
//   ./run_all.sh --with examples/my_lock.cu
#include <cuda/atomic>

#include "own/mutex.cuh"

// A ticket lock, whose waiters sleep for those ahead of them.
struct MyLock {
  cuda::atomic<unsigned, cuda::thread_scope_device> next{0};
  cuda::atomic<unsigned, cuda::thread_scope_device> serving{0};

  __device__ void lock() {
    const unsigned ticket = next.fetch_add(1, cuda::memory_order_relaxed);
    // Acquire, so that the critical section sees what the last holder wrote.
    while (const unsigned ahead = ticket - serving.load(cuda::memory_order_acquire)) {
      __nanosleep(200 * (ahead - 1));
    }
  }

  // Release, so that the next holder sees what this one wrote.
  __device__ void unlock() { serving.fetch_add(1, cuda::memory_order_release); }
};

const auto added = contend::bench::add_mutex<MyLock>("my_lock");
