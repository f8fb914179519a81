#include "harness/pace.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "harness/workload.hpp"

namespace contend::bench {
namespace {

constexpr Pace::Limits kLimits{.piece_seconds = 0.1, .whole_seconds = 15};
constexpr std::int64_t kSize = 1'000'003;

// Runs the job once on a device whose time for some items is `seconds(count)`, and returns the
// longest piece's.
double run_once(Pace& pace, const std::function<double(double count)>& seconds) {
  std::int64_t done = 0;
  double longest = 0;
  pace.run([&](std::int64_t first, std::int64_t end) {
    EXPECT_EQ(first, done);
    EXPECT_EQ(first % 4, 0);
    done = end;
    const double taken = 20e-6 + seconds(static_cast<double>(end - first));
    longest = std::max(longest, taken);
    return taken;
  });
  EXPECT_EQ(done, kSize);
  return longest;
}

auto taking(double whole_seconds) {
  return [=](double count) { return whole_seconds * count / kSize; };
}

TEST(Pace, AFastDeviceGetsOnePieceAfterTheFirstRun) {
  Pace pace(kSize, 4, kLimits);
  run_once(pace, taking(0.09));
  EXPECT_EQ(pace.pieces().size(), 1);
}

TEST(Pace, NoPieceIsLongOnASlowDeviceEvenInTheFirstRun) {
  for (const double whole : {0.11, 0.5, 3.0, 14.0}) {
    Pace pace(kSize, 4, kLimits);
    for (int run = 0; run < 3; ++run) EXPECT_LE(run_once(pace, taking(whole)), 0.101) << whole;
    EXPECT_LE(pace.pieces().size(), 2 + whole / 0.05) << whole;
  }
}

TEST(Pace, PiecesStayShortWhereTheTimeGrowsWithTheSquareOfTheirSize) {
  for (const double whole : {0.3, 2.0, 50.0, 300.0}) {
    Pace pace(kSize, 4, kLimits);
    const auto retrying = [=](double count) { return whole * count / kSize * count / kSize; };
    for (int run = 0; run < 4; ++run) EXPECT_LE(run_once(pace, retrying), 0.3) << whole;
  }
}

TEST(Pace, PiecesShrinkWhenTheDeviceSlowsDown) {
  Pace pace(kSize, 4, kLimits);
  run_once(pace, taking(1));
  for (int run = 0; run < 2; ++run) run_once(pace, taking(8));
  EXPECT_LE(run_once(pace, taking(8)), 0.201);
}

TEST(Pace, OneStallOfTheHostSkipsNothingAndIsSoonForgotten) {
  Pace pace(kSize, 4, kLimits);
  int calls = 0;
  run_once(pace, [&](double count) { return ++calls == 2 ? 5 : taking(0.01)(count); });
  run_once(pace, taking(0.01));
  EXPECT_EQ(pace.pieces().size(), 1);
}

TEST(Pace, NoPieceHasMoreItemsThanTheCallerAllows) {
  Pace pace(kSize, 4, {.piece_seconds = 0.1, .whole_seconds = 15, .piece_items = 1000});
  for (int run = 0; run < 2; ++run) EXPECT_LE(run_once(pace, taking(1)), 0.0011);
}

TEST(Pace, AJobOfMinutesIsSkippedWithinSeconds) {
  Pace pace(kSize, 4, kLimits);
  double spent = 0;
  const auto run_piece = [&](std::int64_t first, std::int64_t end) {
    spent += taking(600)(static_cast<double>(end - first));
    return taking(600)(static_cast<double>(end - first));
  };
  try {
    pace.run(run_piece);
    ADD_FAILURE() << "it ran to the end";
  } catch (const Skip& reason) {
    EXPECT_STREQ(reason.what(), "one sample would take about 600 s on this device");
  }
  EXPECT_LT(spent, 2.1);
}

TEST(BestStepRate, IsNotMisledByDelayedRuns) {
  for (const std::int64_t delayed : {5'000, 20'000, 320'000}) {
    const double rate = best_step_rate(5'000, [=](std::int64_t steps) {
      return 20e-6 + static_cast<double>(steps) / 1.6e8 + (steps == delayed ? 0.016 : 0);
    });
    EXPECT_NEAR(rate, 1.6e8, 0.1e8) << delayed;
  }
}

TEST(BestStepRate, KeepsItsRunsShortOnASlowDevice) {
  double longest = 0;
  const double rate = best_step_rate(
      5'000, [&](std::int64_t steps) { return longest = static_cast<double>(steps) / 2e5; });
  EXPECT_DOUBLE_EQ(rate, 2e5);
  EXPECT_LE(longest, 0.2);
}

}  // namespace
}  // namespace contend::bench
