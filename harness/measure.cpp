#include "harness/measure.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <numeric>
#include <vector>

#include "harness/averages.hpp"
#include "harness/strata.hpp"

namespace contend::bench {
namespace {

using Clock = std::chrono::steady_clock;

// With at least three samples, one slow sample cannot change the result.
constexpr int kLeastSamples = 3;
constexpr int kMostSamples = 24;
// Counts the untimed reset and check too, so a short kernel with a long reset is capped as well.
constexpr std::chrono::microseconds kWallBudget{12'000};
// Launch times vary by a microsecond, which is over 1% of any launch shorter than this.
constexpr double kShortLaunchSeconds = 100e-6;
// This many samples go evenly through the GPU stopwatch's cycle of launches.
constexpr int kCycleSamples = 8;
constexpr int kShortSamples = 8 * kCycleSamples;
// A launch this long averages its own noise, and gets one sample per round.
constexpr double kLongLaunchSeconds = 0.1;
// At all their placements, long launches would take most of a run's time. So a case whose launches
// all take `seconds` stops after this many placements, if their spread is no more than `spread`.
struct EarlyStop {
  double seconds;
  std::size_t placements;
  double spread;
};
constexpr std::array kEarlyStops{EarlyStop{0.25, 2, 1}, EarlyStop{0.09, 4, 1},
                                 EarlyStop{0.002, 4, 0.005}, EarlyStop{0.002, 8, 0.04}};
// For launches shorter than this, the slowest address is measured again, until a repeat takes at
// least kConfirmingShare of the earlier time.
constexpr double kConfirmBelowSeconds = 0.01;
constexpr double kConfirmingShare = 0.98;
constexpr int kMostConfirmations = 5;
// A longer launch warms the cache for itself, so an untimed run before it would only double the
// cost.
constexpr double kRehearseBelowSeconds = 1e-3;
// More retakes would outlast a longer drop of the clock, but slow a run on a card that never
// recovers.
constexpr int kMostRetakes = 5;
// A launch's time depends on the host if the host spends this fraction of that time queueing it.
constexpr double kHostShare = 0.1;

struct CheckedSample {
  Sample sample;
  std::map<std::string, double> counters;
  Detail detail;
};

using Samples = std::vector<CheckedSample>;

template <class Read>
std::vector<double> sorted(const Samples& samples, Read read) {
  std::vector<double> values(samples.size());
  std::transform(samples.begin(), samples.end(), values.begin(), read);
  std::sort(values.begin(), values.end());
  return values;
}

// A case's samples at each address, and the time that they give there.
struct Taken {
  void set(std::size_t address, Samples here) {
    times.resize(std::max(times.size(), address + 1));
    samples.resize(times.size());
    times[address] =
        trimmed_mean_of_sorted(sorted(here, [](const auto& one) { return one.sample.seconds; }));
    samples[address] = std::move(here);
  }

  [[nodiscard]] double mean() const {
    return std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
  }

  [[nodiscard]] double least() const { return *std::min_element(times.begin(), times.end()); }

  [[nodiscard]] int slowest() const {
    return static_cast<int>(std::max_element(times.begin(), times.end()) - times.begin());
  }

  [[nodiscard]] double spread() const { return (times[slowest()] - least()) / mean(); }

  [[nodiscard]] bool is_enough() const {
    return std::any_of(kEarlyStops.begin(), kEarlyStops.end(), [&](const EarlyStop& stop) {
      return times.size() == stop.placements && least() > stop.seconds && spread() <= stop.spread;
    });
  }

  [[nodiscard]] Samples all_samples() const {
    Samples all;
    for (const Samples& here : samples) all.insert(all.end(), here.begin(), here.end());
    return all;
  }

  std::vector<Samples> samples;
  std::vector<double> times;
};

// Takes the samples of one case.
class Sampler {
 public:
  Sampler(Workload& workload, const Launch& launch, Stopwatch& stopwatch)
      : workload_(workload), launch_(launch), stopwatch_(stopwatch) {}

  Taken run() {
    // No gate for the warm-up: a kernel's first launch loads it, which would wait for the gate.
    take(workload_.timing == Timing::gated ? Timing::end_to_end : workload_.timing);
    Taken taken;
    if (workload_.placements == 0) {
      taken.set(0, at_one_address(1, kLeastSamples));
      return taken;
    }
    const int least = (kLeastSamples + workload_.placements - 1) / workload_.placements;
    for (int turn = 0; turn < workload_.placements && !taken.is_enough(); ++turn)
      taken.set(turn, in_turn(turn, least));
    confirm_slowest(taken);
    return taken;
  }

 private:
  // With few samples at each address, an outlier would look like a slow address. So would a case's
  // first samples, which can take a fifth longer.
  void confirm_slowest(Taken& taken) {
    if (taken.least() > kConfirmBelowSeconds) return;
    for (int tries = 0; tries < kMostConfirmations; ++tries) {
      const int turn = taken.slowest();
      const double before = taken.times[turn];
      taken.set(turn, in_turn(turn, kLeastSamples));
      if (taken.times[turn] > kConfirmingShare * before) return;
    }
  }

  Samples in_turn(int turn, int least) {
    workload_.placement = placement_in_turn(turn, workload_.placements);
    stopwatch_.place(workload_.placement, workload_.placements);
    return at_one_address(workload_.placements, least);
  }

  // The case's samples and its budget of time are shared among its `addresses`.
  Samples at_one_address(int addresses, int least) {
    const auto deadline = Clock::now() + kWallBudget / addresses;
    Samples samples{take_steady()};
    if (last_seconds_ > kLongLaunchSeconds) return samples;
    if (last_seconds_ < kShortLaunchSeconds && workload_.timing != Timing::host)
      least = std::max(kShortSamples / addresses, kCycleSamples);
    while (std::ssize(samples) < least ||
           (std::ssize(samples) < kMostSamples / addresses && Clock::now() < deadline)) {
      samples.push_back(take_steady());
    }
    return samples;
  }

  CheckedSample take_steady() {
    while (true) {
      // The check has just filled the cache with its own data.
      if (workload_.cache == Cache::warm && workload_.timing != Timing::host &&
          last_seconds_ < kRehearseBelowSeconds) {
        reset_for(workload_, launch_);
        launch_.run();
      }
      CheckedSample next = take(workload_.timing);
      if (!next.sample.throttled || next.sample.seconds > kLongLaunchSeconds ||
          retakes_++ >= kMostRetakes)
        return next;
    }
  }

  CheckedSample take(Timing timing) {
    reset_for(workload_, launch_);
    const Sample sample = stopwatch_.time(launch_.run, workload_.cache, timing);
    Check check = launch_.verify ? launch_.verify() : workload_.verify();
    if (check.failed()) throw WrongAnswer("wrong answer: " + check.error);
    if (!sample.fault.empty()) throw std::runtime_error("impossible time: " + sample.fault);
    last_seconds_ = sample.seconds;
    return {sample, std::move(check.counters), std::move(check.detail)};
  }

  Workload& workload_;
  const Launch& launch_;
  Stopwatch& stopwatch_;
  double last_seconds_ = 0;
  int retakes_ = 0;
};

}  // namespace

Measurement measure(Workload& workload, const Launch& launch, Stopwatch& stopwatch) {
  Measurement result;
  result.shape = stopwatch.shape_of(launch);
  const Taken taken = Sampler(workload, launch, stopwatch).run();
  const Samples samples = taken.all_samples();
  result.samples = static_cast<int>(samples.size());
  result.seconds = taken.mean();
  if (workload.placements > 0) {
    result.placements = static_cast<int>(taken.times.size());
    result.placement_spread = taken.spread();
  }
  const double host_seconds =
      median_of_sorted(sorted(samples, [](const auto& one) { return one.sample.host_seconds; }));
  result.times_host = workload.uses_host_memory || host_seconds > kHostShare * result.seconds;
  result.sm_clock_mhz =
      median_of_sorted(sorted(samples, [](const auto& one) { return one.sample.sm_clock_mhz; }));
  result.throttled = std::any_of(samples.begin(), samples.end(),
                                 [](const auto& one) { return one.sample.throttled; });
  for (const CheckedSample& one : samples)
    result.pieces = std::max(result.pieces, one.sample.pieces);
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
