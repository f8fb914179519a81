// One sample is one submission, unless the device is so slow that the launch is split:
//   [read a large array] start [the launch] stop [the clock probe] stop again
// The device takes the timestamps, so they see no launch latency and need no gate.
#include "harness/vulkan/stopwatch.hpp"

#include <chrono>
#include <cmath>
#include <limits>

#include "harness/pace.hpp"
#include "harness/vulkan/session.hpp"

namespace contend::bench::vulkan {
namespace {

using std::chrono::milliseconds;

constexpr std::int64_t kProbeSteps = 5'000;  // about 33 µs on an H100
constexpr double kLowClockShare = 0.9;       // of the fastest seen, as on CUDA
constexpr milliseconds kFirstLoad{250};      // an H100 needs 200 ms to speed up
constexpr milliseconds kLongestLoad{1000};
constexpr int kMostFailedLoads = 2;

// Vulkan does not tell the cache's size, so this is three times the largest that is known. A
// software device has the CPU's caches, and is too slow to read that much.
std::int64_t flush_bytes() {
  const Physical& physical = session().physical;
  const bool discrete = physical.properties.deviceType == vk::PhysicalDeviceType::eDiscreteGpu;
  const std::int64_t mebibytes = gpu().software ? 1 : (discrete ? 384 : 96);
  const std::int64_t most =
      std::min<std::int64_t>(physical.properties.limits.maxStorageBufferRange,
                             physical.facts["memory_bytes"].get<std::int64_t>() / 4);
  return std::min(mebibytes << 20, most / 16 * 16);
}

class VulkanStopwatch : public Stopwatch {
 public:
  explicit VulkanStopwatch(unsigned seed) : seed_(seed) {
    zeros_.clear();
    if (!gpu().software) load_until([] { return false; }, kFirstLoad);
    timer_fault_ = check_timer();
  }

  Shape shape_of(const Launch& launch) override {
    session().dry_run = Shape{};
    launch.run();
    return *std::exchange(session().dry_run, std::nullopt);
  }

  void place(int placement, int placements) override {
    move_contended(placement, placements, seed_);
  }

  // A driver lowers the clock of a GPU that is mostly idle, as it is between short launches, and
  // Vulkan cannot ask for more. So after a slow sample the GPU is kept busy until its clock is
  // back, and measure() takes that sample again. That cannot help a GPU that is hot or short of
  // power, so it is soon given up.
  Sample time(const std::function<void()>& run, Cache cache, Timing /*timing*/) override {
    if (cache == Cache::cold) evict();
    time_and_probe(run);
    Sample sample{.seconds = launch_time_.seconds,
                  .throttled = clock_is_low(),
                  .pieces = launch_time_.submissions,
                  .fault = launch_time_.submissions > 0 ? launch_time_.fault : "nothing was run"};
    if (sample.fault.empty()) sample.fault = timer_fault_;
    if (sample.throttled && failed_loads_ < kMostFailedLoads) {
      load_until([this] { return !clock_is_low(); }, kLongestLoad);
      if (clock_is_low()) ++failed_loads_;
    }
    return sample;
  }

  double bytes_per_second() override {
    return best_rate(
        *this, [this] { evict(); }, zeros_.bytes());
  }

 private:
  // No sample can show that the timestamps run too slowly, since the host also waits for untimed
  // work. This is one shader alone. The margin allows for other processes on the device.
  std::string check_timer() {
    const std::int64_t steps = std::llround(0.01 * steps_per_second());
    const auto probe = [&] { probe_.dispatch_whole(1, {zeros_}, {steps, 0}); };
    for (int tries = 0; tries < 3; ++tries) {
      const double waited = seconds_of([&] { session().time(probe, probe_time_); });
      if (probe_time_.seconds > waited / 20) return {};
    }
    return "the device's timestamps run far more slowly than the host's clock";
  }

  void evict() const {
    const std::int64_t vectors = zeros_.size() / 4;
    evict_.dispatch(evict_.groups_for(vectors), {zeros_}, {vectors});
  }

  [[nodiscard]] bool clock_is_low() const {
    return !gpu().software && kLowClockShare * probe_seconds_ > least_probe_seconds_;
  }

  void load_until(const std::function<bool()>& done, milliseconds longest) {
    const auto deadline = std::chrono::steady_clock::now() + longest;
    while (!done() && std::chrono::steady_clock::now() < deadline) {
      time_and_probe([this] {
        for (int i = 0; i < 8; ++i) evict();
      });
    }
  }

  void time_and_probe(const std::function<void()>& run) {
    session().time(run, launch_time_);
    session().time([this] { probe_.dispatch_whole(1, {zeros_}, {kProbeSteps, 0}); }, probe_time_);
    session().finish();
    if (!probe_time_.fault.empty()) return;  // coarse timestamps may give the probe no time at all
    probe_seconds_ = probe_time_.seconds;
    least_probe_seconds_ = std::min(least_probe_seconds_, probe_seconds_);
  }

  unsigned seed_;
  Words zeros_{flush_bytes() / 4};
  Kernel evict_{"evict.by_reading", 128};
  Kernel probe_{"probe.clock", 1};
  std::string timer_fault_;
  Elapsed launch_time_;
  Elapsed probe_time_;
  double probe_seconds_ = 0;
  double least_probe_seconds_ = std::numeric_limits<double>::infinity();
  int failed_loads_ = 0;
};

}  // namespace

double steps_per_second() {
  static const double rate = [] {
    const Words zero(1);
    const Kernel probe("probe.clock", 1);
    return best_step_rate(kProbeSteps, [&](std::int64_t steps) {
      return seconds_of([&] { probe.dispatch_whole(1, {zero}, {steps, 0}); });
    });
  }();
  return rate;
}

std::unique_ptr<Stopwatch> make_stopwatch(unsigned seed) {
  return std::make_unique<VulkanStopwatch>(seed);
}

}  // namespace contend::bench::vulkan
