// The SM clock that a card holds when nothing disturbs it: its peak, or the clock that its owner
// has locked.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>

namespace contend::bench {

class UsualClock {
 public:
  // Calls `read_mhz` until the clock is near its peak, or has had `patience` to get there.
  UsualClock(double peak_mhz, const std::function<double()>& read_mhz,
             std::chrono::milliseconds patience)
      : peak_mhz_(peak_mhz) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    do {
      raise_to(read_mhz());
    } while (mhz_ < peak_mhz_ && std::chrono::steady_clock::now() < deadline);
  }

  bool is_throttled(double mhz) {
    raise_to(mhz);
    return mhz < kLowShare * mhz_;
  }

 private:
  static constexpr double kLowShare = 0.9;

  void raise_to(double mhz) {
    mhz_ = mhz >= kLowShare * peak_mhz_ ? peak_mhz_ : std::max(mhz_, mhz);
  }

  double peak_mhz_;
  double mhz_ = 0;
};

}  // namespace contend::bench
