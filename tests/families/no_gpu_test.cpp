#include "harness/cuda/no_gpu.hpp"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace contend::bench
