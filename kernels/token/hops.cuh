// Threads pass a token: each may add its column only when the one before is done. These waits use
// only what the lockstep target has; waits.cuh has the newer ones.
#pragma once

#include "common/patience.cuh"

namespace contend::bench {

// A matrix of one row, to be summed from left to right in place.
struct Relay {
  u32* row;
  u32* token;  // how many columns are done
  u32 columns;
  u32 thread_stride;  // every such thread takes part
  SpinLimit limit;
};

// A Wait has `bool wait(relay, y)`, which is false if it gave up, and `pass(relay, y)`.
template <class Wait>
__device__ void relay_columns(const Relay& relay) {
  if (threadIdx.x % relay.thread_stride != 0) return;
  const u32 runners = thread_count() / relay.thread_stride;
  for (u32 y = thread_index() / relay.thread_stride; y < relay.columns; y += runners) {
    const u32 own = relay.row[y];
    if (!Wait::wait(relay, y)) return;
    relay.row[y] = own + (y == 0 ? 0 : relay.row[y - 1]);
    Wait::pass(relay, y + 1);
  }
}

// Volatile makes the compiler load each time. It orders nothing, so the fences are still needed.
struct VolatileWait {
  static __device__ bool wait(const Relay& relay, u32 y) {
    const volatile u32& token = *relay.token;
    const bool passed = spin_until(relay.limit, [&] { return token == y; });
    __threadfence();
    return passed;
  }
  static __device__ void pass(const Relay& relay, u32 done) {
    __threadfence();
    *static_cast<volatile u32*>(relay.token) = done;
  }
};

// Polls with an atomic, which every waiting lane sends separately.
struct CasWait : VolatileWait {
  static __device__ bool wait(const Relay& relay, u32 y) {
    const bool passed = spin_until(relay.limit, [&] { return atomicCAS(relay.token, y, y) == y; });
    __threadfence();
    return passed;
  }
};

// A mistake: nothing in the loop can change the token, so the compiler loads it once. That is why
// this loop looks at the clock alone, and not at the volatile abort flag.
struct PlainWait : VolatileWait {
  static __device__ bool wait(const Relay& relay, u32 y) {
    const u64 deadline = detail::now_ns() + relay.limit.nanoseconds;
    while (*relay.token != y) {
      if (detail::now_ns() > deadline) {
        *relay.limit.aborted = 1;
        return false;
      }
    }
    __threadfence();
    return true;
  }
};

}  // namespace contend::bench
