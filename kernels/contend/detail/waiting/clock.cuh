// Time, sleep and deadlines. Also compiles as plain C++.
#pragma once

#include <chrono>
#include <cstdint>

#ifdef __CUDACC__
#define CONTEND_HOST_DEVICE __host__ __device__
#define CONTEND_OUT_OF_LINE __host__ __device__ __noinline__
#else
#define CONTEND_HOST_DEVICE
#define CONTEND_OUT_OF_LINE
#endif

namespace contend::detail {

CONTEND_HOST_DEVICE inline std::uint64_t now_ns() {
#ifdef __CUDA_ARCH__
  std::uint64_t now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
#else
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
#endif
}

// Of the SM's clock, which wraps. On the host it is 0.
CONTEND_HOST_DEVICE inline unsigned now_cycles() {
#ifdef __CUDA_ARCH__
  return static_cast<unsigned>(clock());
#else
  return 0;
#endif
}

// Sleeps for a random time between none and twice `cycles` of the SM's clock. On the host it
// does nothing.
//
// One __nanosleep will not do: threads that sleep that way wake together, and the lock that they
// wait for lies idle in between. So this takes short naps until its own time has come.
CONTEND_HOST_DEVICE inline void sleep_about([[maybe_unused]] unsigned cycles) {
#ifdef __CUDA_ARCH__
  constexpr unsigned kLongest = 1U << 21;  // about a millisecond, so that a deadline is still seen
  const unsigned start = now_cycles();
  const unsigned length = __umulhi(start * 0x9E3779B1U, 2 * min(cycles, kLongest));
  for (unsigned slept = 0; slept < length; slept = now_cycles() - start) {
    // A nap lasts up to twice as many nanoseconds as asked, and a nanosecond is up to three cycles.
    __nanosleep((length - slept) / 8);
  }
#endif
}

// For a waiter with `ahead` others to be served before it. Only the next in line polls without a
// pause, so the cost hardly grows with the crowd. `ns_each` is well under the shortest critical
// section, since a lock lies idle if a waiter oversleeps. On the host it does nothing.
CONTEND_HOST_DEVICE inline void sleep_in_line([[maybe_unused]] unsigned ahead,
                                              [[maybe_unused]] unsigned ns_each) {
#ifdef __CUDA_ARCH__
  if (ahead > 1) __nanosleep((ahead - 1) * ns_each);
#endif
}

// Tells when a spin has lasted too long.
class Deadline {
 public:
  // Reading the timer less often costs the spin less, and notices the deadline later.
  static constexpr unsigned kPollsPerLook = 256;

  // Call it once a poll. True at every kPollsPerLook-th.
  CONTEND_HOST_DEVICE bool time_to_look() { return ++polls_ % kPollsPerLook == 0; }

  // The first look starts the clock, so that a short wait never reads it.
  CONTEND_HOST_DEVICE bool passed(std::uint64_t limit_ns) {
    const std::uint64_t now = now_ns();
    if (start_ == 0 || now < start_) start_ = now;
    return now - start_ > limit_ns;
  }

  CONTEND_HOST_DEVICE void restart() { start_ = now_ns(); }

 private:
  std::uint64_t start_ = 0;
  unsigned polls_ = 0;
};

}  // namespace contend::detail
