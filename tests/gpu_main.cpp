// Runs GPU tests. With no GPU they count as skipped, unless CONTEND_REQUIRE_GPU=1.
#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "harness/cuda/no_gpu.hpp"

int main(int argc, char** argv) {
  constexpr int kSkippedStatus = 77;
  testing::InitGoogleTest(&argc, argv);
  const char* setting = std::getenv("CONTEND_REQUIRE_GPU");
  const bool required = setting != nullptr && std::string_view(setting) == "1";

  if (const std::string reason = contend::bench::why_no_gpu(0); !reason.empty()) {
    std::cerr << "The GPU tests cannot run: " << reason << '\n';
    return required ? EXIT_FAILURE : kSkippedStatus;
  }
  const int status = RUN_ALL_TESTS();
  const bool skipped = testing::UnitTest::GetInstance()->skipped_test_count() > 0;
  return required && skipped ? EXIT_FAILURE : status;
}
