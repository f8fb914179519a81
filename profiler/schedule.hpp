// Which launches of a kernel are traced, and which are timed.
#pragma once

#include <cstdint>

namespace contend::trace {

enum class Action { none, trace, time };

// A *round* traces one launch and times the next few. Rounds begin at launches 1, 20, 400 and so
// on, so their number grows only with the logarithm of a job's length.
class Schedule {
 public:
  // `launch` counts from 1. Without `affordable`, a round other than the first is put off.
  [[nodiscard]] Action due(std::uint64_t launch, bool affordable) const {
    if (launch >= next_round_ && (round_ == 0 || affordable)) return Action::trace;
    return times_left_ > 0 ? Action::time : Action::none;
  }

  void did(Action action, std::uint64_t launch) {
    if (action == Action::time) --times_left_;
    if (action != Action::trace) return;
    round_ = launch;
    next_round_ = launch * kGrowth;
    times_left_ = kTimedLaunches;
  }

  void skip_timing() { times_left_ = 0; }
  void stop_tracing() { next_round_ = UINT64_MAX; }

  // The launch that was traced last.
  [[nodiscard]] std::uint64_t round() const { return round_; }

 private:
  static constexpr std::uint64_t kGrowth = 20;
  static constexpr int kTimedLaunches = 3;

  std::uint64_t round_ = 0;
  std::uint64_t next_round_ = 1;
  int times_left_ = 0;
};

}  // namespace contend::trace
