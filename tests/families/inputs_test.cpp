// The inputs are what their names say, judged on the CPU.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "support/keys.hpp"

namespace contend::bench {
namespace {

constexpr int kKeys = 1 << 20;
constexpr int kBins = 1000;

DeviceArray<std::uint32_t> keys(const char* distribution) {
  return make_keys(Axes().with("keys", distribution), kKeys, kBins);
}

std::vector<std::uint32_t> cpu_counts(const char* distribution) {
  std::vector<std::uint32_t> counts(kBins);
  for (const std::uint32_t key : keys(distribution).to_host()) ++counts.at(key);
  return counts;
}

TEST(Keys, ExpectedCountsAgreeWithTheCpu) {
  for (const char* distribution : {"uniform", "zipf", "sorted", "one_bin"}) {
    EXPECT_EQ(count_keys(keys(distribution), kBins).to_host(), cpu_counts(distribution));
  }
}

TEST(Keys, SortedKeysAreTheUniformOnesInOrder) {
  auto uniform = keys("uniform").to_host();
  EXPECT_FALSE(std::is_sorted(uniform.begin(), uniform.end()));
  std::sort(uniform.begin(), uniform.end());
  EXPECT_EQ(keys("sorted").to_host(), uniform);
}

TEST(Keys, UniformKeysFillEveryBinAlike) {
  // The mean is 1,049 and the standard deviation 32.
  for (const std::uint32_t count : cpu_counts("uniform")) EXPECT_NEAR(count, 1049, 160);
}

TEST(Keys, ZipfKeysFallOffAsOneOverTheirRank) {
  auto counts = cpu_counts("zipf");
  std::sort(counts.begin(), counts.end(), std::greater<>());
  constexpr double kHarmonic1000 = 7.48547;
  for (const int rank : {1, 2, 10}) {
    EXPECT_NEAR(counts[rank - 1] * rank * kHarmonic1000 / kKeys, 1, 0.04) << rank;
  }
}

}  // namespace
}  // namespace contend::bench
