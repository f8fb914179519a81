// The bound on every spin in the benchmarks: a deadline, and an abort flag that all threads share.
#pragma once

#include "common/index.cuh"
#include "contend/detail/waiting/clock.cuh"

namespace contend::bench {

struct SpinLimit {
  u32* aborted;
  u64 nanoseconds;
};

// One for each wait.
class Patience {
 public:
  __device__ explicit Patience(SpinLimit limit) : limit_(limit) {}

  // Call it once per poll. It reads the clock and the flag too rarely to affect a measurement.
  __device__ bool exhausted() {
    if (!deadline_.time_to_look()) return false;
    // Volatile, which is relaxed: the flag carries no data, and the lockstep target has nothing
    // else.
    volatile u32& aborted = *limit_.aborted;
    if (deadline_.passed(limit_.nanoseconds)) aborted = 1;
    return aborted != 0;
  }

 private:
  SpinLimit limit_;
  detail::Deadline deadline_;
};

// Polls `done` until it is true. False if the wait was given up.
template <class Done>
__device__ bool spin_until(SpinLimit limit, Done done) {
  Patience patience(limit);
  while (!done()) {
    if (patience.exhausted()) return false;
  }
  return true;
}

}  // namespace contend::bench
