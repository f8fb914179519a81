// Runs the Vulkan families' wrong strategies on the first device, at the sizes of --small.
#include "families/faults.hpp"

#include <numeric>

#include "harness/vulkan/gpu.hpp"
#include "program/run/settings.hpp"
#include "support/vulkan/checks.hpp"

namespace contend::bench {
namespace {

class Vulkan : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    choose_backend("vulkan");
    for (Family& family : families()) {
      std::erase_if(family.sweeps, [](const Sweep& sweep) { return sweep.preset > Preset::quick; });
      make_small(family);
    }
    try {
      const vulkan::Kernel of_doubles("sums.cas_loop", 1, 8);
    } catch (const Skip&) {  // as on SwiftShader, where no case of that family can run
      std::erase_if(families(), [](const Family& family) { return family.name == "reduce"; });
    }
  }

  static Stopwatch& stopwatch() { return backend_for(Processor::gpu)->stopwatch(); }
};

TEST_F(Vulkan, ChecksRejectEveryWrongShader) {
  expect_checks_reject_faults(Processor::gpu, stopwatch());
}

TEST_F(Vulkan, EveryFamilyDeclaresAFaultAndRejectsALaunchThatDoesNothing) {
  const Strategy idle{
      .name = "idle", .about = "", .prepare = [](Workload& /*workload*/) { return Launch{[] {}}; }};
  for (const Family& family : families()) {
    if (family.processor != Processor::gpu) continue;
    EXPECT_GT(std::ranges::count(family.strategies, Role::fault, &Strategy::role), 0)
        << family.name;
    EXPECT_GT(count_rejections(family, idle, stopwatch()), 0) << family.name;
  }
}

TEST_F(Vulkan, AnArrayBeyondTheDevicesLimitIsASkipThatLeavesItUsable) {
  EXPECT_THROW(vulkan::Words(std::int64_t{1} << 40), Skip);
  EXPECT_EQ(vulkan::Words(std::vector<u32>{4, 5}).at(1), 5);
}

TEST_F(Vulkan, AnArrayLargerThanTheStagingBufferComesBackWhole) {
  std::vector<u32> words(9'000'001);
  std::iota(words.begin(), words.end(), 7);
  EXPECT_TRUE(vulkan::Words(words).to_host() == words);
}

// More workgroups than a row of a dispatch must hold, and no multiple of the row that is used.
TEST_F(Vulkan, ALongDispatchReachesItsLastItem) {
  std::vector<u32> words(std::size_t{128} * 70'001);
  words.back() = 1;
  EXPECT_EQ(vulkan::check_every(vulkan::Words(words), 1, 0, "words").error,
            "1 of 8960128 words are wrong");
}

// What a case of `select` keeps is decided in GLSL, without 64-bit integers.
TEST_F(Vulkan, AShadersRandomNumbersAreTheHosts) {
  constexpr i64 kItems = 10'000;
  const vulkan::Words items(kItems);
  const vulkan::Words tally(1);
  vulkan::Kernel("select_input.fill", 256).dispatch(40, {items, tally}, {kItems, 300'000, 0, 0, 0});
  const std::vector<u32> found = items.to_host();
  for (i64 i = 0; i < kItems; ++i)
    ASSERT_EQ(found[i] >> 31 != 0, random_below(2, i, 1'000'000) < 300'000) << i;
}

}  // namespace
}  // namespace contend::bench
