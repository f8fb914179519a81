// The bound on every wait in the library. Also compiles as plain C++.
#pragma once

#include <cstdint>
#include <thread>

#include "contend/detail/fail.cuh"
#include "contend/detail/waiting/clock.cuh"

// A wait during which nothing moves for this long stops the kernel, so that a deadlock is an error
// and not a stuck GPU. 0 waits for ever, which suits a debugger.
#ifndef CONTEND_WAIT_LIMIT_MS
#define CONTEND_WAIT_LIMIT_MS 60000
#endif

// The message of a wait that is given up.
#define CONTEND_STUCK(what)                                  \
  what " If it is only slow, raise the limit: compile with " \
       "-DCONTEND_WAIT_LIMIT_MS=<milliseconds>."

namespace contend::detail {

// Tells when nothing has moved for too long. One for each wait.
class Standstill {
 public:
  // It allows `limits` times CONTEND_WAIT_LIMIT_MS.
  CONTEND_HOST_DEVICE explicit Standstill(unsigned limits = 1) : limits_(limits) {}

  CONTEND_HOST_DEVICE bool time_to_look() { return deadline_.time_to_look(); }

  // Calls `progress()` a few times per limit. True if it gave one number throughout.
  template <class Progress>
  CONTEND_HOST_DEVICE bool is_too_long(Progress progress) {
    constexpr unsigned kSamples = 8;
    const std::uint64_t limit_ns = std::uint64_t{CONTEND_WAIT_LIMIT_MS} * 1000000 * limits_;
    if (limit_ns == 0 || !deadline_.passed(limit_ns / kSamples)) return false;
    deadline_.restart();
    const unsigned now = progress();
    still_samples_ = now == progress_ ? still_samples_ + 1 : 0;
    progress_ = now;
    return still_samples_ == kSamples;
  }

 private:
  unsigned limits_;
  unsigned progress_ = 0;
  unsigned still_samples_ = 0;
  Deadline deadline_;
};

// Stops the kernel after a standstill. One for each wait.
class Watchdog {
 public:
  CONTEND_HOST_DEVICE Watchdog(const char* call, const char* message, unsigned limits = 1)
      : call_(call), message_(message), standstill_(limits) {}

  // Call it once a poll.
  template <class Progress>
  CONTEND_HOST_DEVICE void tick(Progress progress) {
#ifndef __CUDA_ARCH__
    std::this_thread::yield();  // the thread that it waits for may need this CPU
#endif
    if (standstill_.time_to_look() && standstill_.is_too_long(progress)) fail(call_, message_);
  }

  // For a wait whose progress cannot be seen.
  CONTEND_HOST_DEVICE void tick() {
    tick([] { return 0U; });
  }

 private:
  const char* call_;
  const char* message_;
  Standstill standstill_;
};

}  // namespace contend::detail
