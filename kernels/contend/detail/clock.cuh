// Time, sleep, and the watchdog that bounds every wait in the library. Also compiles as plain C++.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <thread>

#ifdef __CUDACC__
#define CONTEND_HOST_DEVICE __host__ __device__
#else
#define CONTEND_HOST_DEVICE
#endif

// One wait that lasts longer than this traps, so that a deadlock is an error and not a stuck GPU.
// 0 waits for ever, which suits a debugger.
#ifndef CONTEND_WAIT_LIMIT_MS
#define CONTEND_WAIT_LIMIT_MS 60000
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

// Sleeps for a random time between none and twice `cycles` of the SM's clock. On the host it
// does nothing.
//
// One __nanosleep will not do: threads that sleep that way wake together, and the lock that they
// wait for lies idle in between. So this takes short naps until its own time has come.
CONTEND_HOST_DEVICE inline void sleep_about([[maybe_unused]] unsigned cycles) {
#ifdef __CUDA_ARCH__
  constexpr unsigned kLongest = 1U << 21;  // about a millisecond, so that a deadline is still seen
  const auto start = static_cast<unsigned>(clock());
  const unsigned length = __umulhi(start * 0x9E3779B1U, 2 * min(cycles, kLongest));
  for (unsigned slept = 0; slept < length; slept = static_cast<unsigned>(clock()) - start) {
    // A nap lasts up to twice as many nanoseconds as asked, and a nanosecond is up to three cycles.
    __nanosleep((length - slept) / 8);
  }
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

 private:
  std::uint64_t start_ = 0;
  unsigned polls_ = 0;
};

class Watchdog {
 public:
  // Call it once a poll.
  CONTEND_HOST_DEVICE void tick() {
#ifndef __CUDA_ARCH__
    std::this_thread::yield();  // the thread that it waits for may need this CPU
#endif
    if (CONTEND_WAIT_LIMIT_MS == 0 || !deadline_.time_to_look()) return;
    if (!deadline_.passed(std::uint64_t{CONTEND_WAIT_LIMIT_MS} * 1000000)) return;
#ifdef __CUDA_ARCH__
    __trap();
#else
    std::abort();
#endif
  }

 private:
  Deadline deadline_;
};

}  // namespace contend::detail
