// The inputs are what their names say, judged on the CPU.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <set>

#include "scatter/limits.hpp"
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
  for (const char* distribution : {"uniform", "zipf", "sorted", "one_bin", "late_hot", "strided",
                                   "two_keys", "padded", "streams"}) {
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

TEST(Keys, LateHotKeysAreUniformUntilOneKeyTakesTwoThirdsOfTheLastTenth) {
  const auto uniform = keys("uniform").to_host();
  const auto late = keys("late_hot").to_host();
  constexpr int kTenth = kKeys / 10;
  EXPECT_TRUE(std::equal(late.begin(), late.end() - kTenth, uniform.begin()));
  for (int i = kKeys - kTenth; i + 3 <= kKeys; ++i)
    ASSERT_GE(std::count(late.begin() + i, late.begin() + i + 3, kBins / 2), 2) << i;
  // A thousandth of the other third, or 35 keys, are that key by chance.
  EXPECT_NEAR(std::count(late.end() - kTenth, late.end(), kBins / 2), 2.0 * kTenth / 3 + 35, 30);
}

TEST(Keys, StridedKeysAreTheUniformOnesRoundedDownToAMultipleOf64) {
  auto rounded = keys("uniform").to_host();
  for (std::uint32_t& key : rounded) key -= key % 64;
  EXPECT_EQ(keys("strided").to_host(), rounded);
}

TEST(Keys, TwoKeysAreTheFirstAndTheLastBinInTurn) {
  const auto two = keys("two_keys").to_host();
  EXPECT_EQ(two[0], 0);
  EXPECT_EQ(two[1], kBins - 1);
  EXPECT_TRUE(std::equal(two.begin() + 2, two.end(), two.begin()));
}

TEST(Keys, PaddingReplacesThreeTenthsOfTheUniformKeysAtRandom) {
  const auto uniform = keys("uniform").to_host();
  const auto padded = keys("padded").to_host();
  double zeros = 0;
  double pairs_of_zeros = 0;
  for (int i = 0; i < kKeys; ++i) {
    ASSERT_TRUE(padded[i] == 0 || padded[i] == uniform[i]) << i;
    if (padded[i] == 0) ++zeros;
    if (i > 0 && padded[i] == 0 && padded[i - 1] == 0) ++pairs_of_zeros;
  }
  EXPECT_NEAR(zeros / kKeys, 0.3, 0.003);
  EXPECT_NEAR(pairs_of_zeros / kKeys, 0.3 * 0.3, 0.003);
  // Padding is independent of the key that it replaces. The mean is 734 and the deviation 27.
  const auto counts = cpu_counts("padded");
  for (int bin = 1; bin < kBins; ++bin) EXPECT_NEAR(counts[bin], 734, 135) << bin;
}

TEST(Keys, EachOfEightStreamsSweepsForwardThroughItsOwnBins) {
  const auto streams = keys("streams").to_host();
  std::set<int> leads;
  for (int i = 0; i < kKeys; ++i) {
    const int position = i % 8 * (kBins / 8) + static_cast<int>(1.0 * i / kKeys * kBins / 8);
    leads.insert((static_cast<int>(streams[i]) - position + kBins) % kBins);
  }
  EXPECT_EQ(leads.size(), 64);
  EXPECT_EQ(*leads.rbegin(), 63);
}

TEST(Keys, ScattersLimitsKnowTheShareOfTheHottestCell) {
  for (const char* distribution :
       {"uniform", "zipf", "one_bin", "late_hot", "strided", "two_keys", "padded", "streams"}) {
    const Axes axes = Axes().with("keys", distribution).with("bins", std::to_string(kBins));
    EXPECT_NEAR(std::ranges::max(cpu_counts(distribution)) / (kKeys * hottest_share(axes)), 1, 0.15)
        << distribution;
  }
}

}  // namespace
}  // namespace contend::bench
