// Any vendor's GPU, through Vulkan 1.2.
#include "harness/backend.hpp"

#include "harness/vulkan/pieces.hpp"
#include "harness/vulkan/session.hpp"
#include "harness/vulkan/stopwatch.hpp"

namespace contend::bench::vulkan {
namespace {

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
    static auto* const one = make_stopwatch(round_).release();  // never destroyed, like the session
    return *one;
  }

  // A case that threw may have left commands half recorded.
  void begin_case() override {
    session().dry_run.reset();
    session().finish();
    forget_paces();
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
