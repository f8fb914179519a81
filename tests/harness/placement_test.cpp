#include <gtest/gtest.h>

#include <map>
#include <set>
#include <vector>

#include "harness/measure.hpp"
#include "harness/strata.hpp"

namespace contend::bench {
namespace {

// A launch takes `seconds`, and half as long again in the far half of the placements.
struct NearAndFar : Stopwatch {
  explicit NearAndFar(double seconds) : seconds(seconds) {}

  Shape shape_of(const Launch& /*launch*/) override { return {}; }
  void place(int placement, int placements) override {
    samples_at.try_emplace(current = placement);
    far = 2 * placement >= placements;
  }
  Sample time(const std::function<void()>& run, Cache /*cache*/, Timing /*timing*/) override {
    run();
    ++samples_at[current];
    const double usual = far ? far_factor * seconds : seconds;
    return {.seconds = slow_samples-- > 0 ? 20 * usual : usual, .host_seconds = host_seconds};
  }

  double seconds;
  double far_factor = 1.5;
  double host_seconds = 0;
  int slow_samples = 0;  // at the start
  bool far = false;
  int current = -1;
  std::map<int, int> samples_at;
};

struct Placed : Workload, testing::Test {
  Placed() { placements = 8; }
  void reset() override { value = 0; }
  Check verify() override { return check_figure("the value", value, 1); }

  int value = -1;
  Launch right{[this] { ++value; }};
};

TEST(OffsetRange, AnArrayThatMovesFarCanTakeOtherPagesAltogether) {
  constexpr std::size_t kMiB = 1 << 20;
  EXPECT_EQ(OffsetRange(128 * kMiB).range, 64 * kMiB);
  EXPECT_EQ(OffsetRange(32 * kMiB, {.moves_far = true}).range, 256 * kMiB);
  EXPECT_EQ(OffsetRange(1024 * kMiB, {.moves_far = true}).range, 1024 * kMiB);
  EXPECT_EQ(OffsetRange(4, {.moves_far = true}).range, OffsetRange(4).range);
}

TEST_F(Placed, TheTimeIsTheMeanOverAllPlacements) {
  NearAndFar stopwatch(0.004);
  const Measurement result = measure(*this, right, stopwatch);
  EXPECT_EQ(result.placements, 8);
  EXPECT_DOUBLE_EQ(result.seconds, 0.005);
  EXPECT_NEAR(result.placement_spread, 0.4, 1e-12);
}

TEST_F(Placed, SlowFirstSamplesAreNotTakenForASlowAddress) {
  NearAndFar stopwatch(0.001);
  placements = 16;
  stopwatch.far_factor = 1;
  stopwatch.slow_samples = 4;
  const Measurement result = measure(*this, right, stopwatch);
  EXPECT_DOUBLE_EQ(result.seconds, 0.001);
  EXPECT_EQ(result.placement_spread, 0);
}

TEST_F(Placed, AnAnswerThatIsWrongAtOnePlacementFails) {
  NearAndFar stopwatch(0.004);
  const Launch stale{[&] { value = stopwatch.current == 5 ? 0 : 1; }};
  EXPECT_THROW(measure(*this, stale, stopwatch), WrongAnswer);
}

TEST_F(Placed, AShortLaunchGoesThroughTheCycleOfLaunchesAtEachPlacement) {
  NearAndFar stopwatch(8e-6);
  measure(*this, right, stopwatch);
  for (int placement = 0; placement < 8; ++placement)
    EXPECT_EQ(stopwatch.samples_at.at(placement) % 8, 0);
}

TEST_F(Placed, AVeryLongLaunchGetsOneNearAddressAndOneFar) {
  NearAndFar stopwatch(1);
  const Measurement result = measure(*this, right, stopwatch);
  EXPECT_EQ(result.placements, 2);
  EXPECT_EQ(result.samples, 2);
  EXPECT_EQ(result.seconds, 1.25);
}

TEST_F(Placed, ALongLaunchStopsEarlyOnlyIfItsAddressMakesNoDifference) {
  NearAndFar stopwatch(0.02);
  placements = 16;
  EXPECT_EQ(measure(*this, right, stopwatch).placements, 16);
  stopwatch.far_factor = 1.03;
  EXPECT_EQ(measure(*this, right, stopwatch).placements, 8);
  stopwatch.far_factor = 1.004;
  EXPECT_EQ(measure(*this, right, stopwatch).placements, 4);
}

TEST_F(Placed, AWorkloadWithNoPlacementsIsNeverMoved) {
  placements = 0;
  NearAndFar stopwatch(0.004);
  EXPECT_EQ(measure(*this, right, stopwatch).placements, 0);
  EXPECT_EQ(stopwatch.current, -1);
}

TEST_F(Placed, ALaunchTimesTheHostIfQueueingItIsATenthOfItsTime) {
  NearAndFar stopwatch(0.004);
  stopwatch.host_seconds = 0.0004;
  EXPECT_FALSE(measure(*this, right, stopwatch).times_host);
  stopwatch.host_seconds = 0.0006;
  EXPECT_TRUE(measure(*this, right, stopwatch).times_host);
}

TEST(Strata, EachArrayVisitsEachOnce) {
  for (const unsigned placements : {1U, 2U, 8U, 32U}) {
    for (unsigned array = 0; array < 7; ++array) {
      std::set<unsigned> seen;
      for (unsigned i = 0; i < placements; ++i)
        seen.insert(stratum_of(array, i, placements, 91 * array));
      EXPECT_EQ(seen.size(), placements);
      EXPECT_EQ(*seen.rbegin(), placements - 1);
    }
  }
}

TEST(Strata, TheTurnsVisitEveryPlacementAndAreBalancedAfterEachPair) {
  for (const int placements : {2, 4, 16, 64}) {
    for (unsigned array = 0; array < 7; ++array) {
      std::set<int> seen;
      int far = 0;
      for (int turn = 0; turn < placements; ++turn) {
        const int placement = placement_in_turn(turn, placements);
        seen.insert(placement);
        far += 2 * stratum_of(array, placement, placements, 91) >= unsigned(placements) ? 1 : 0;
        EXPECT_TRUE(turn % 2 == 0 || 2 * far == turn + 1) << turn << " of " << placements;
      }
      EXPECT_EQ(std::ssize(seen), placements);
    }
  }
}

TEST(Strata, NearAndFarMeetInEveryCombination) {
  std::set<std::vector<bool>> seen;
  for (unsigned i = 0; i < 8; ++i)
    seen.insert(
        {stratum_of(0, i, 8, 5) < 4, stratum_of(1, i, 8, 2) < 4, stratum_of(2, i, 8, 7) < 4});
  EXPECT_EQ(seen.size(), 8);
}

}  // namespace
}  // namespace contend::bench
