#include "harness/measure.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <vector>

#include "harness/averages.hpp"

namespace contend::bench {
namespace {

using Clock = std::chrono::steady_clock;

// Three is the fewest whose result one slow sample cannot move.
constexpr std::size_t kLeastSamples = 3;
// A multiple of the eight that go evenly through the GPU stopwatch's cycle of launches.
constexpr std::size_t kMostSamples = 24;
// Counts the untimed reset and check too, so a short kernel with a long reset is capped as well.
constexpr std::chrono::milliseconds kWallBudget{12};
// A launch this long averages its own noise, and gets one sample a round.
constexpr double kLongLaunchSeconds = 0.1;
// Beyond this a launch warms the cache for itself, and a rehearsal would only double the cost.
constexpr double kRehearseBelowSeconds = 1e-3;
// More retakes ride out a longer dip of the clock, and slow a run on a card that never recovers.
constexpr int kMostRetakes = 5;

struct CheckedSample {
  Sample sample;
  std::map<std::string, double> counters;
  Detail detail;
};

void reset(Workload& workload, const Launch& launch) {
  workload.reset();
  if (launch.reset) launch.reset();
}

CheckedSample take_sample(Workload& workload, const Launch& launch, Stopwatch& stopwatch,
                          Timing timing) {
  reset(workload, launch);
  const Sample sample = stopwatch.time(launch.run, workload.cache, timing);
  Check check = launch.verify ? launch.verify() : workload.verify();
  if (check.failed()) throw WrongAnswer("wrong answer: " + check.error);
  return {sample, std::move(check.counters), std::move(check.detail)};
}

std::vector<CheckedSample> take_samples(Workload& workload, const Launch& launch,
                                        Stopwatch& stopwatch) {
  // No gate for the warm-up: a kernel's first launch loads it, which would wait for the gate.
  const CheckedSample warm_up =
      take_sample(workload, launch, stopwatch,
                  workload.timing == Timing::gated ? Timing::end_to_end : workload.timing);
  if (warm_up.sample.seconds > kLongLaunchSeconds) {
    // Loading can make a short launch look long once, so only a second long one counts.
    CheckedSample again = take_sample(workload, launch, stopwatch, workload.timing);
    if (again.sample.seconds > kLongLaunchSeconds) return {std::move(again)};
  }

  // The check has just filled the cache with its own data.
  const bool rehearse = workload.cache == Cache::warm && workload.timing != Timing::host;
  double last_seconds = warm_up.sample.seconds;
  std::vector<CheckedSample> samples;
  int retakes = 0;
  const auto deadline = Clock::now() + kWallBudget;
  while (samples.size() < kLeastSamples ||
         (samples.size() < kMostSamples && Clock::now() < deadline)) {
    if (rehearse && last_seconds < kRehearseBelowSeconds) {
      reset(workload, launch);
      launch.run();
    }
    CheckedSample next = take_sample(workload, launch, stopwatch, workload.timing);
    last_seconds = next.sample.seconds;
    if (next.sample.throttled && retakes++ < kMostRetakes) continue;
    samples.push_back(std::move(next));
  }
  return samples;
}

template <class Read>
std::vector<double> sorted(const std::vector<CheckedSample>& samples, Read read) {
  std::vector<double> values(samples.size());
  std::transform(samples.begin(), samples.end(), values.begin(), read);
  std::sort(values.begin(), values.end());
  return values;
}

}  // namespace

Measurement measure(Workload& workload, const Launch& launch, Stopwatch& stopwatch) {
  Measurement result;
  result.shape = stopwatch.shape_of(launch);
  const std::vector<CheckedSample> samples = take_samples(workload, launch, stopwatch);
  result.samples = static_cast<int>(samples.size());
  result.seconds =
      trimmed_mean_of_sorted(sorted(samples, [](const auto& one) { return one.sample.seconds; }));
  result.sm_clock_mhz =
      median_of_sorted(sorted(samples, [](const auto& one) { return one.sample.sm_clock_mhz; }));
  result.throttled = std::any_of(samples.begin(), samples.end(),
                                 [](const auto& one) { return one.sample.throttled; });
  for (const auto& counter : samples.front().counters) {
    const std::string& name = counter.first;
    const auto values = sorted(samples, [&](const auto& one) { return one.counters.at(name); });
    result.counters[name] = counts_mistakes(name) ? values.back() : median_of_sorted(values);
  }
  const auto typical =
      std::min_element(samples.begin(), samples.end(), [&](const auto& a, const auto& b) {
        return std::abs(a.sample.seconds - result.seconds) <
               std::abs(b.sample.seconds - result.seconds);
      });
  result.detail = typical->detail;
  result.detail.insert(launch.detail.begin(), launch.detail.end());
  return result;
}

}  // namespace contend::bench
