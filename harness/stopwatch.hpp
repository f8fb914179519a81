// Times one launch, on the GPU or on the host.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <limits>
#include <string>

#include "harness/workload.hpp"

namespace contend::bench {

struct Sample {
  double seconds = 0;
  double sm_clock_mhz = 0;  // 0 on the host
  bool throttled = false;
  double host_seconds = 0;  // that the host spent queueing the launch, where the timing sees that
  int pieces = 1;           // that the job was split into, to keep each launch short
  std::string fault{};      // why the time cannot be true, if it cannot
};

// By the host's steady clock.
inline double wall_seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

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
  // How fast the device reads its memory; 0 if that could not be measured.
  virtual double bytes_per_second() { return std::numeric_limits<double>::max(); }
};

// The best rate of several runs of `read`, which reads that many bytes; 0 if none has a true time.
inline double best_rate(Stopwatch& stopwatch, const std::function<void()>& read,
                        std::size_t bytes) {
  double best = 0;
  for (int run = 0; run < 8; ++run) {
    const Sample sample = stopwatch.time(read, Cache::warm, Timing::end_to_end);
    if (sample.fault.empty()) best = std::max(best, static_cast<double>(bytes) / sample.seconds);
  }
  return best;
}

}  // namespace contend::bench
