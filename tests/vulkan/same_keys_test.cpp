// The host makes for Vulkan the very keys that CUDA makes on the GPU.
#include <gtest/gtest.h>

#include "support/keys.hpp"
#include "support/vulkan/host_keys.hpp"

namespace contend::bench {
namespace {

TEST(Keys, AreTheSameOnBothBackEnds) {
  for (const char* distribution :
       {"uniform", "zipf", "sorted", "one_bin", "late_hot", "strided", "two_keys", "padded"}) {
    const Axes axes = Axes().with("keys", distribution);
    EXPECT_TRUE(std::ranges::equal(make_keys(axes, 100'003, 1000).to_host(),
                                   vulkan::make_keys(axes, 100'003, 1000)))
        << distribution;
  }
}

}  // namespace
}  // namespace contend::bench
