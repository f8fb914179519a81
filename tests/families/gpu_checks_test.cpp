#include "families/faults.hpp"
#include "harness/cuda/device_array.hpp"

namespace contend::bench {
namespace {

TEST(Checks, RejectEveryWrongKernel) {
  expect_checks_reject_faults(Processor::gpu, gpu_stopwatch());
}

TEST(Checks, RejectALaunchThatDoesNothing) {
  for (const Family& family : families()) {
    if (family.processor != Processor::gpu) continue;
    const Strategy idle{.name = "idle", .about = "", .prepare = [](Workload&) {
                          return Launch{.run = [] {}, .shape = Shape{}};
                        }};
    EXPECT_GT(count_rejections(family, idle, gpu_stopwatch()), 0) << family.name;
  }
}

TEST(Memory, TooMuchIsASkipThatLeavesTheGpuUsable) {
  EXPECT_THROW(DeviceArray<char>(std::int64_t{1} << 46), Skip);
  EXPECT_EQ(DeviceArray<int>(std::vector<int>{4, 5}).at(1), 5);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

}  // namespace
}  // namespace contend::bench
