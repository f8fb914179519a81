// The host's side of a SpinLimit.
#pragma once

#include "common/patience.cuh"
#include "harness/cuda/device_array.hpp"
#include "harness/workload.hpp"

namespace contend::bench {

class SpinGuard {
 public:
  // Far longer than any correct case waits, and far shorter than the supervisor's time-out.
  static constexpr u64 kDefaultNs = 10'000'000'000;
  // In its place on a GPU with a watchdog, which allows about two seconds.
  static constexpr u64 kWatchdogNs = 1'000'000'000;

  // The deadline for a demonstration that is expected to hang. It is fifty times as long as a
  // correct run takes.
  static constexpr u64 kShortNs = 20'000'000;

  void reset() const { aborted_.clear(); }
  [[nodiscard]] SpinLimit limit(u64 nanoseconds = kDefaultNs) const {
    return {aborted_.data(), gpu().has_watchdog ? std::min(nanoseconds, kWatchdogNs) : nanoseconds};
  }
  [[nodiscard]] bool gave_up() const { return aborted_.at(0) != 0; }

  // `answer`, unless a wait was given up.
  [[nodiscard]] Check unless_gave_up(Check answer) const {
    return gave_up() ? Check::wrong("a wait reached its deadline") : answer;
  }

 private:
  DeviceArray<u32> aborted_{1};
};

}  // namespace contend::bench
