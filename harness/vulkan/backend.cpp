// Any vendor's GPU, through Vulkan 1.2. One sample is one submission:
//   [read a large array] start [the launch] stop
// The device takes both timestamps, so they see no launch latency and need no gate.
#include "harness/backend.hpp"

#include "harness/vulkan/session.hpp"

namespace contend::bench::vulkan {
namespace {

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
  explicit VulkanStopwatch(unsigned seed) : seed_(seed) { zeros_.clear(); }

  Shape shape_of(const Launch& launch) override {
    session().dry_run = Shape{};
    launch.run();
    return *std::exchange(session().dry_run, std::nullopt);
  }

  void place(int placement, int placements) override {
    move_contended(placement, placements, seed_);
  }

  Sample time(const std::function<void()>& run, Cache cache, Timing /*timing*/) override {
    const std::int64_t vectors = zeros_.size() / 4;
    if (cache == Cache::cold) evict_.dispatch(evict_.groups_for(vectors), {zeros_}, {vectors});
    session().commands().resetQueryPool(*times_, 0, 2);
    session().wait_for_earlier();
    // At this stage a timestamp is taken once every earlier command has finished.
    session().commands().writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *times_, 0);
    // Nothing else keeps the launch from starting before that.
    session().commands().pipelineBarrier(vk::PipelineStageFlagBits::eAllCommands,
                                         vk::PipelineStageFlagBits::eAllCommands, {}, {}, {}, {});
    run();
    session().commands().writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *times_, 1);
    session().finish();

    const auto flags = vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait;
    const auto ticks = times_.getResults<std::uint64_t>(0, 2, 16, 8, flags).second;
    const Physical& physical = session().physical;
    const std::uint64_t valid = ~std::uint64_t{0} >> (64 - physical.timestamp_bits);
    return {.seconds = 1e-9 * physical.properties.limits.timestampPeriod *
                       static_cast<double>((ticks[1] - ticks[0]) & valid)};
  }

 private:
  unsigned seed_;
  Words zeros_{flush_bytes() / 4};
  Kernel evict_{"evict.by_reading", 128};
  vk::raii::QueryPool times_{session().device, {{}, vk::QueryType::eTimestamp, 2}};
};

class VulkanBackend : public Backend {
 public:
  VulkanBackend() : Backend("vulkan", Processor::gpu, true) {}

  Json probe(int device) override {
    std::size_t count = 0;
    try {
      count = driver().devices.size();
      const Physical physical(device);
      return {{"facts", physical.facts}, {"device_count", count}, {"uuid", physical.uuid}};
    } catch (const Skip& reason) {
      return {{"facts", {{"no_gpu_reason", reason.what()}}}, {"device_count", count}};
    }
  }

  void use(int device, unsigned round) override {
    use_device(device);
    round_ = round;
  }

  Stopwatch& stopwatch() override {
    static auto* const one = new VulkanStopwatch(round_);  // never destroyed, like the session
    return *one;
  }

  // A case that threw may have left commands half recorded.
  void begin_case() override {
    session().dry_run.reset();
    session().finish();
  }

  std::map<std::string, double> counters(const Family& /*family*/, const Workload& /*workload*/,
                                         const Measurement& result) override {
    return {{"grid_size", result.shape.grid}, {"block_size", result.shape.block}};
  }

 private:
  unsigned round_ = 0;
} vulkan_backend;

}  // namespace
}  // namespace contend::bench::vulkan
