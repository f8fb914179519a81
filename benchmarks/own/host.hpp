// Adds your strategy to the family `host`, which needs no GPU. See docs/your-kernel.md.
#pragma once

#include <cstdint>
#include <functional>

#include "harness/own.hpp"

namespace contend::bench {

// One thread's share of a histogram.
struct HostInput {
  const std::uint16_t* keys;  // each below `bins`
  std::int64_t n;
  std::uint64_t* counts;  // shared by all threads; cleared for you inside the timing
  std::int64_t bins;
  int thread;  // from 0
  int threads;
};

// `call` runs on every thread at once, and is timed. It must not throw.
Added add_host(const Own& own, std::function<void(const HostInput&)> call);

}  // namespace contend::bench
