#include <chrono>

#include "harness/stopwatch.hpp"

namespace contend::bench {
namespace {

class HostStopwatch : public Stopwatch {
 public:
  Shape shape_of(const Launch& /*launch*/) override { return {}; }

  Sample time(const std::function<void()>& run, Cache /*cache*/, Timing /*timing*/) override {
    const auto start = std::chrono::steady_clock::now();
    run();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return {.seconds = elapsed.count()};
  }
};

}  // namespace

Stopwatch& host_stopwatch() {
  static HostStopwatch stopwatch;
  return stopwatch;
}

}  // namespace contend::bench
