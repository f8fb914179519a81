// Counting semaphores, and the kernel that counts how many hold one at a time.
#pragma once

#include <cuda/semaphore>

#include "common/atomic.cuh"
#include "common/patience.cuh"

namespace contend::bench {

// Takes a permit by compare-and-swap. Of all threads that see a free permit, one succeeds and the
// rest retry.
struct CasSemaphore {
  u32 free;

  __device__ bool acquire(SpinLimit limit) {
    return spin_until(limit, [&] {
      u32 seen = atomic(free).load(kRelaxed);
      return seen > 0 && atomic(free).compare_exchange_strong(seen, seen - 1, kAcquire, kRelaxed);
    });
  }
  __device__ void release() { atomic(free).fetch_add(1, kRelease); }
};

// First come, first served, and no atomic ever fails. Its lead grows with the permits.
struct TicketSemaphore {
  static constexpr u32 kNsPerPlace = 8;  // under one section shared among 32 permits
  u32 granted;                           // starts at the number of permits
  alignas(128) u32 next = 0;

  __device__ bool acquire(SpinLimit limit) {
    const u32 ticket = atomic(next).fetch_add(1, kRelaxed);
    return spin_until(limit, [&] {
      const int ahead = static_cast<int>(ticket - atomic(granted).load(kAcquire));
      if (ahead > 0) __nanosleep(ahead * kNsPerPlace);
      return ahead < 0;
    });
  }
  __device__ void release() { atomic(granted).fetch_add(1, kRelease); }
};

// Its acquire() has no deadline, so its workloads are kept small.
struct LibraryCountingSemaphore {
  __device__ explicit LibraryCountingSemaphore(u32 permits) : semaphore(permits) {}

  __device__ bool acquire(SpinLimit) {
    semaphore.acquire();
    return true;
  }
  __device__ void release() { semaphore.release(); }

  cuda::counting_semaphore<kDevice> semaphore;
};

struct Holders {
  u32 now;
  alignas(128) u32 most;
  u32 sections;
};

// Lane 0 of each warp contends. The counts are relaxed; the semaphore's own orders keep them
// inside.
template <class Semaphore>
__global__ void hold_permits(Semaphore* semaphore, Holders* holders, u32 n, u32 work, u32 zero,
                             SpinLimit limit) {
  if (threadIdx.x % 32 != 0) return;
  u32 most = 0;
  u32 sections = 0;
  for (u32 i = thread_index() / 32; i < n && semaphore->acquire(limit); i += thread_count() / 32) {
    const u32 others = atomicAdd(&holders->now, 1U);
    most = max(most, others + 1);
    // Depends on the add's result, so that this thread is counted for a round trip and its work.
    atomicSub(&holders->now, 1 + (churn(others, work) & zero));
    semaphore->release();
    ++sections;
  }
  atomicMax(&holders->most, most);
  atomicAdd(&holders->sections, sections);
}

}  // namespace contend::bench
