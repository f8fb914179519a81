#include "families/faults.hpp"
#include "harness/cases.hpp"
#include "harness/cuda/device_array.hpp"
#include "harness/cuda/pieces.hpp"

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

// Each limit makes this GPU seem slow. measure() checks every sample.
TEST(Pieces, EveryLongKernelIsSplitAndStaysRight) {
  const std::map<std::string, double> piece_seconds{
      {"atomics/global_returning/op:add/type:u32/pattern:random/footprint:4096/n:268435456", 4e-3},
      {"atomics/global_returning/op:add/type:f32/memory:shared/bank_ways:32/footprint:16777216/"
       "passes:256",
       30e-3},
      {"histogram/global/type:u32/bins:256/keys:one_bin/n:10000001", 1e-3},
      {"reduce/global/n:3000001", 1e-3},
      {"rows/global/type:f32/n:2000000/width:64/bins:64/keys:sorted", 1e-3},
      {"scatter/global/type:f32/bins:1048576/keys:one_bin/work:0/n:5000001", 1e-3}};
  const Pace::Limits usual = launch_limits;
  for (const auto& [name, seconds] : piece_seconds) {
    SCOPED_TRACE(name);
    launch_limits.piece_seconds = seconds;
    const Case one = parse_case(name);
    const auto workload = one.family->build(one.axes);
    EXPECT_GT(measure(*workload, one.strategy->prepare(*workload), gpu_stopwatch()).pieces, 1);
  }
  launch_limits = usual;
}

TEST(Memory, TooMuchIsASkipThatLeavesTheGpuUsable) {
  EXPECT_THROW(DeviceArray<char>(std::int64_t{1} << 46), Skip);
  EXPECT_EQ(DeviceArray<int>(std::vector<int>{4, 5}).at(1), 5);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

}  // namespace
}  // namespace contend::bench
