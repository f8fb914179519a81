// One sample is one submission:
//   [read a large array] start [the launch] stop [the clock probe] stop again
// The device takes the timestamps, so they see no launch latency and need no gate.
#include "harness/vulkan/stopwatch.hpp"

#include <chrono>
#include <limits>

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
  return std::min<std::int64_t>(mebibytes << 20,
                                physical.properties.limits.maxStorageBufferRange / 16 * 16);
}

class VulkanStopwatch : public Stopwatch {
 public:
  explicit VulkanStopwatch(unsigned seed) : seed_(seed) {
    zeros_.clear();
    if (!gpu().software) load_until([] { return false; }, kFirstLoad);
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
    const double seconds = time_and_probe(run);
    const bool low = clock_is_low();
    if (low && failed_loads_ < kMostFailedLoads) {
      load_until([this] { return !clock_is_low(); }, kLongestLoad);
      if (clock_is_low()) ++failed_loads_;
    }
    return {.seconds = seconds, .throttled = low};
  }

 private:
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

  // At this stage a timestamp is taken once every earlier command has finished.
  void stamp(std::uint32_t which) const {
    session().commands().writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *times_, which);
  }

  // Nothing but this barrier keeps later commands from starting before the timestamp.
  void start(std::uint32_t which) const {
    session().wait_for_earlier();
    stamp(which);
    session().commands().pipelineBarrier(vk::PipelineStageFlagBits::eAllCommands,
                                         vk::PipelineStageFlagBits::eAllCommands, {}, {}, {}, {});
  }

  double time_and_probe(const std::function<void()>& run) {
    session().commands().resetQueryPool(*times_, 0, 4);
    start(0);
    run();
    stamp(1);
    start(2);
    probe_.dispatch(1, {zeros_}, {kProbeSteps, 0});
    stamp(3);
    session().finish();

    const auto flags = vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait;
    const auto ticks = times_.getResults<std::uint64_t>(0, 4, 32, 8, flags).second;
    const Physical& physical = session().physical;
    const std::uint64_t valid = ~std::uint64_t{0} >> (64 - physical.timestamp_bits);
    const auto seconds_from = [&](int first) {
      return 1e-9 * physical.properties.limits.timestampPeriod *
             static_cast<double>((ticks[first + 1] - ticks[first]) & valid);
    };
    probe_seconds_ = seconds_from(2);
    // Coarse timestamps may give the probe no time at all.
    if (probe_seconds_ > 0) least_probe_seconds_ = std::min(least_probe_seconds_, probe_seconds_);
    return seconds_from(0);
  }

  unsigned seed_;
  Words zeros_{flush_bytes() / 4};
  Kernel evict_{"evict.by_reading", 128};
  Kernel probe_{"probe.clock", 1};
  vk::raii::QueryPool times_{session().device, {{}, vk::QueryType::eTimestamp, 4}};
  double probe_seconds_ = 0;
  double least_probe_seconds_ = std::numeric_limits<double>::infinity();
  int failed_loads_ = 0;
};

}  // namespace

std::unique_ptr<Stopwatch> make_stopwatch(unsigned seed) {
  return std::make_unique<VulkanStopwatch>(seed);
}

}  // namespace contend::bench::vulkan
