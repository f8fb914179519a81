// Waits that acquire and release, which orders the data with no separate fence.
#pragma once

#include "common/atomic.cuh"
#include "token/hops.cuh"

namespace contend::bench {

template <u32 kSleepNs>
struct AcquireWait {
  static __device__ bool wait(const Relay& relay, u32 y) {
    return spin_until(relay.limit, [&] {
      if (atomic(*relay.token).load(kAcquire) == y) return true;
      if (kSleepNs > 0) __nanosleep(kSleepNs);
      return false;
    });
  }
  static __device__ void pass(const Relay& relay, u32 done) {
    atomic(*relay.token).store(done, kRelease);
  }
};

// cuda::atomic's wait polls, and sleeps longer the longer it has waited. It has no deadline, so its
// workloads are kept small.
struct LibraryWait {
  static __device__ bool wait(const Relay& relay, u32 y) {
    const auto token = atomic(*relay.token);
    for (u32 seen = token.load(kAcquire); seen != y; seen = token.load(kAcquire))
      token.wait(seen, kRelaxed);
    return true;
  }
  static __device__ void pass(const Relay& relay, u32 done) {
    atomic(*relay.token).store(done, kRelease);
    atomic(*relay.token).notify_all();
  }
};

template <class Wait>
__global__ void relay_kernel(Relay relay) {
  relay_columns<Wait>(relay);
}

}  // namespace contend::bench
