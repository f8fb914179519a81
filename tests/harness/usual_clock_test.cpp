#include "harness/usual_clock.hpp"

#include <gtest/gtest.h>

namespace contend::bench {
namespace {

using namespace std::chrono_literals;

TEST(UsualClock, ALockedClockIsNotThrottledButADropBelowItIs) {
  const auto locked = [] { return 1410.0; };
  UsualClock clock(1980, locked, 1ms);
  EXPECT_FALSE(clock.is_throttled(1405));
  EXPECT_TRUE(clock.is_throttled(1200));
}

TEST(UsualClock, AnIdleCardIsWaitedForAndThenHeldToItsPeak) {
  double mhz = 0;
  const auto waking = [&] { return mhz += 300; };
  UsualClock clock(1980, waking, 1h);
  EXPECT_EQ(mhz, 1800);
  EXPECT_TRUE(clock.is_throttled(1750));
}

TEST(UsualClock, AClockThatRisesLaterWasNotLocked) {
  const auto asleep = [] { return 300.0; };
  UsualClock clock(1980, asleep, 1ms);
  EXPECT_FALSE(clock.is_throttled(2100));
  EXPECT_FALSE(clock.is_throttled(1800));
  EXPECT_TRUE(clock.is_throttled(300));
}

}  // namespace
}  // namespace contend::bench
