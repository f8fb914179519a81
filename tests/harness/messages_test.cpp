#include <gtest/gtest.h>

#include "cli/progress.hpp"
#include "harness/no_gpu.hpp"

namespace contend::bench {
namespace {

TEST(NoGpu, EachCauseHasItsOwnReason) {
  EXPECT_EQ(why_no_gpu(0, {cudaErrorInsufficientDriver, 0, 13000}),
            "no NVIDIA driver is installed");
  EXPECT_EQ(why_no_gpu(0, {cudaErrorInsufficientDriver, 12040, 13000}),
            "the NVIDIA driver is too old: it supports CUDA 12.4, and this build needs 13.0");
  EXPECT_EQ(why_no_gpu(0, {cudaErrorNoDevice, 13000, 13000}),
            "the NVIDIA driver sees no device (check nvidia-smi and CUDA_VISIBLE_DEVICES)");
  EXPECT_EQ(why_no_gpu(2, {cudaSuccess, 13000, 13000, 2}),
            "there is no device 2: the driver sees 2, numbered from 0");
  EXPECT_EQ(why_no_gpu(0, {cudaSuccess, 13000, 13000, 1, 70}),
            "device 0 is sm_70, and Contend needs sm_75 or later");
  EXPECT_EQ(why_no_gpu(0, {cudaSuccess, 13000, 13000, 1, 75}), "");
}

TEST(TimeLeft, ACaseNotYetRunCountsAsTheMean) {
  // Left: the third case, then all three again.
  EXPECT_DOUBLE_EQ(seconds_left({1, 5}, 3, 6), 3 + 1 + 5 + 3);
}

TEST(TimeLeft, ACaseThatHasRunCountsAsLongAsItTook) {
  EXPECT_DOUBLE_EQ(seconds_left({1, 5, 100, 1}, 3, 6), 5 + 100);
}

TEST(TimeLeft, IsShownInMinutesAndSeconds) { EXPECT_EQ(minutes_and_seconds(119.6), "2:00"); }

}  // namespace
}  // namespace contend::bench
