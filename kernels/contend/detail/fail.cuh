// Stops a kernel with a message. Also compiles as plain C++, where it stops the process.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "contend/detail/waiting/clock.cuh"

namespace contend::detail {

// A failed assertion, whatever NDEBUG says: CUDA prints `call` and `message` on standard error, and
// the host's next wait returns cudaErrorAssert. Static, or separate compilation would give it more
// registers than its callers may have.
[[noreturn]] static CONTEND_OUT_OF_LINE inline void fail(const char* call, const char* message) {
#ifdef __CUDA_ARCH__
  // Thousands of threads may fail together. One prints, and the others give it time to.
  constexpr unsigned kNapNs = 1000000;
  constexpr int kNaps = 1000;
  static unsigned reported;
  if (atomicExch(&reported, 1) == 0) __assert_fail(message, "Contend", 0, call);
#pragma unroll 1
  for (int nap = 0; nap < kNaps; ++nap) __nanosleep(kNapNs);
  __trap();
  __builtin_unreachable();
#else
  std::fprintf(stderr, "%s: %s\n", call, message);
  std::abort();
#endif
}

}  // namespace contend::detail
