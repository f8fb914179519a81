// The host's processor, timed by the steady clock.
#include "harness/backend.hpp"

namespace contend::bench {
namespace {

class CpuBackend : public Backend, Stopwatch {
 public:
  CpuBackend() : Backend("cpu", Processor::cpu) {}

  Stopwatch& stopwatch() override { return *this; }

 private:
  Shape shape_of(const Launch& /*launch*/) override { return {}; }

  Sample time(const std::function<void()>& run, Cache /*cache*/, Timing /*timing*/) override {
    return {.seconds = wall_seconds(run)};
  }
} cpu_backend;

}  // namespace
}  // namespace contend::bench
