#include "harness/measure.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "harness/averages.hpp"

namespace contend::bench {
namespace {

// Plays back `script`, and then repeats its last sample.
struct ScriptedStopwatch : Stopwatch {
  ScriptedStopwatch(std::initializer_list<Sample> script) : script(script) {}

  Shape shape_of(const Launch& /*launch*/) override { return {}; }
  Sample time(const std::function<void()>& run, Cache /*cache*/, Timing timing) override {
    run();
    timings.push_back(timing);
    return script[std::min(timings.size(), script.size()) - 1];
  }

  std::vector<Sample> script;
  std::vector<Timing> timings;
};

struct SetsToOne : Workload {
  void reset() override { value = 0; }
  Check verify() override { return check_figure("the value", value, 1); }

  int value = -1;
};

struct Measure : testing::Test {
  SetsToOne workload;
  Launch right{[this] { ++workload.value; }};
};

TEST_F(Measure, OneSlowSampleDoesNotMoveTheTime) {
  ScriptedStopwatch stopwatch{{0.05}, {0.002}, {0.09}, {0.002}};
  const Measurement result = measure(workload, right, stopwatch);
  EXPECT_EQ(result.seconds, 0.002);
  EXPECT_GE(result.samples, 3);
}

TEST_F(Measure, ATimeThatCannotBeTrueFailsARightAnswer) {
  ScriptedStopwatch stopwatch{{0.002}, {0.002}, {.fault = "it ran backwards"}};
  EXPECT_THROW(measure(workload, right, stopwatch), std::runtime_error);
}

TEST(Demonstration, MustHaveDoneSomeOfItsItemsOrGivenUp) {
  EXPECT_EQ(demonstration(1, 256, false).counters.at("lost_updates"), 255);
  EXPECT_EQ(demonstration(0, 256, true).counters.at("lost_updates"), 256);
  EXPECT_EQ(demonstration(0, 256, false).error, "the count is 0, not 1 to 256");
  EXPECT_TRUE(demonstration(257, 256, true).failed());
}

TEST(TrimmedMean, WeighsTwoGroupsOfSamples) {
  std::vector<double> times(24, 8);
  std::fill_n(times.begin(), 12, 7);
  EXPECT_EQ(trimmed_mean_of_sorted(times), 7.5);
  std::fill_n(times.begin(), 18, 7);
  EXPECT_DOUBLE_EQ(trimmed_mean_of_sorted(times), 7 + 3.0 / 18);
}

TEST(TrimmedMean, IgnoresOneStrayAtEitherEndOfThreeOrMore) {
  for (std::size_t count = 3; count <= 24; ++count) {
    std::vector<double> times(count, 0.1);
    times.front() = 0;
    times.back() = 1e9;
    EXPECT_EQ(trimmed_mean_of_sorted(times), 0.1) << count;
  }
}

TEST_F(Measure, SamplesThatAlternateGiveATimeBetweenTheTwo) {
  ScriptedStopwatch stopwatch{};
  while (stopwatch.script.size() < 70)
    stopwatch.script.insert(stopwatch.script.end(), {{8e-6}, {7e-6}});
  const Measurement result = measure(workload, right, stopwatch);
  std::vector<double> taken(result.samples, 8e-6);
  std::fill_n(taken.begin(), (result.samples + 1) / 2, 7e-6);
  EXPECT_EQ(result.seconds, trimmed_mean_of_sorted(taken));
}

TEST_F(Measure, WarmsUpWithNoGateAndSamplesBehindIt) {
  ScriptedStopwatch stopwatch{{0.001}};
  const Measurement result = measure(workload, right, stopwatch);
  std::vector<Timing> expected(result.samples + 1, Timing::gated);
  expected[0] = Timing::end_to_end;
  EXPECT_EQ(stopwatch.timings, expected);
}

TEST_F(Measure, OneWrongSampleAmongRightOnesFails) {
  ScriptedStopwatch stopwatch{{0.001}};
  int launches = 0;
  const Launch flaky{[&] { workload.value = ++launches == 3 ? 2 : 1; }};
  try {
    measure(workload, flaky, stopwatch);
    FAIL() << "no error";
  } catch (const WrongAnswer& error) {
    EXPECT_STREQ(error.what(), "wrong answer: the value is 2, not 1");
  }
}

TEST_F(Measure, ADemonstrationReportsItsWorstSample) {
  ScriptedStopwatch stopwatch{{0.001}};
  int checks = 0;
  right.verify = [&] {
    return ++checks == 3 ? demonstration(1, 8, true) : demonstration(8, 8, false);
  };
  const Measurement result = measure(workload, right, stopwatch);
  EXPECT_EQ(result.counters.at("lost_updates"), 7);
  EXPECT_EQ(result.counters.at("gave_up"), 1);
}

TEST_F(Measure, ALongLaunchGetsOneSample) {
  ScriptedStopwatch stopwatch{{1.3}, {1.2}};
  const Measurement result = measure(workload, right, stopwatch);
  EXPECT_EQ(result.samples, 1);
  EXPECT_EQ(result.seconds, 1.2);
}

TEST_F(Measure, ASlowFirstLaunchDoesNotMakeAShortOneLong) {
  ScriptedStopwatch stopwatch{{1.3}, {0.001}};
  const Measurement result = measure(workload, right, stopwatch);
  EXPECT_GE(result.samples, 3);
  EXPECT_EQ(result.seconds, 0.001);
}

TEST_F(Measure, ThrottledSamplesAreRetaken) {
  const Sample slow{0.009, 900, true};
  ScriptedStopwatch stopwatch{slow, slow, slow, slow, {0.004, 1980, false}};
  const Measurement result = measure(workload, right, stopwatch);
  EXPECT_FALSE(result.throttled);
  EXPECT_EQ(result.seconds, 0.004);
  EXPECT_EQ(result.sm_clock_mhz, 1980);
}

TEST_F(Measure, AGpuThatStaysThrottledGivesAMarkedResult) {
  ScriptedStopwatch stopwatch{{0.009, 900, true}};
  const Measurement result = measure(workload, right, stopwatch);
  EXPECT_TRUE(result.throttled);
  EXPECT_EQ(result.seconds, 0.009);
}

}  // namespace
}  // namespace contend::bench
