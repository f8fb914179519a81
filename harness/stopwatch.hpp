// Times one launch, on the GPU or on the host.
#pragma once

#include <functional>

#include "harness/workload.hpp"

namespace contend::bench {

struct Sample {
  double seconds = 0;
  double sm_clock_mhz = 0;  // 0 on the host
  bool throttled = false;
  double host_seconds = 0;  // that the host spent queueing the launch, where the timing sees that
};

class Stopwatch {
 public:
  Stopwatch() = default;
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  virtual ~Stopwatch() = default;

  // The grid and block of the launch's largest kernel. Runs nothing.
  virtual Shape shape_of(const Launch& launch) = 0;
  // Moves the contended arrays to the addresses of one placement.
  virtual void place(int /*placement*/, int /*placements*/) {}
  virtual Sample time(const std::function<void()>& run, Cache cache, Timing timing) = 0;
};

}  // namespace contend::bench
