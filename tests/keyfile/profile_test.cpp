// The profile and the renumbering, against a naive reference.
#include <algorithm>
#include <cmath>
#include <map>

#include "expect.hpp"

namespace contend::bench {
namespace {

using Values = std::vector<std::int64_t>;

// The share of repeats and the mean greatest count, in aligned groups.
std::pair<double, double> collisions(const Values& values, std::size_t group) {
  double repeats = 0, depths = 0, groups = 0;
  for (std::size_t start = 0; start < values.size(); start += group) {
    std::map<std::int64_t, int> seen;
    int depth = 0;
    for (std::size_t at = start; at < std::min(start + group, values.size()); ++at) {
      repeats += static_cast<double>(seen.count(values[at]));
      depth = std::max(depth, ++seen[values[at]]);
    }
    depths += depth;
    groups += 1;
  }
  return {repeats / static_cast<double>(values.size()), depths / groups};
}

// Their spread grows along the file, so that the store has to widen on the way.
Values random_values(Dice& dice) {
  Values values(1 + dice.below(dice.pick({40, 3'000, 3'000, 200'000})));
  const std::uint64_t centre = dice.pick<std::uint64_t>({0, 250, -5ULL, 1ULL << 40, 1ULL << 63});
  const std::uint64_t bits = dice.pick({1, 8, 12, 17, 33, 63});
  const std::uint64_t hot_odds = dice.pick({2, 1000}), run_odds = dice.pick({2, 1000});
  for (std::size_t at = 0; at < values.size(); ++at) {
    const std::uint64_t spread = 2ULL << (bits * at / values.size());
    const std::uint64_t offset = dice.one_in(hot_odds) ? 0 : dice.below(spread) - spread / 2;
    values[at] = static_cast<std::int64_t>(centre + offset);
    if (at > 0 && dice.one_in(run_odds)) values[at] = values[at - 1];
  }
  return values;
}

TEST(Profile, MatchesANaiveReference) {
  for (int seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Values values = random_values(dice);
    const auto count = static_cast<double>(values.size());
    std::map<std::int64_t, std::uint32_t> counts, ranks;
    for (const std::int64_t value : values) ++counts[value];
    double entropy = 0, hottest = 0;
    for (const auto& [value, times] : counts) {
      entropy -= times / count * std::log2(times / count);
      hottest = std::max(hottest, times / count);
      ranks.emplace(value, ranks.size());
    }
    Keys dense;
    for (const std::int64_t value : values) dense.push_back(ranks[value]);
    Values runs = values;
    runs.erase(std::unique(runs.begin(), runs.end()), runs.end());

    const KeyFile file = read_bytes(bytes_of(values), with_dtype("i64", true));
    const Profile& profile = file.profile;
    ASSERT_EQ(keys_of(file), dense);
    EXPECT_TRUE(file.renumbered);
    EXPECT_EQ(file.bins, std::ssize(counts));
    EXPECT_EQ(profile.count, std::ssize(values));
    EXPECT_EQ(profile.distinct, std::ssize(counts));
    EXPECT_EQ(profile.min, std::to_string(counts.begin()->first));
    EXPECT_EQ(profile.max, std::to_string(counts.rbegin()->first));
    EXPECT_NEAR(profile.entropy_bits, entropy, 1e-9);
    EXPECT_DOUBLE_EQ(profile.hottest_share, hottest);
    EXPECT_DOUBLE_EQ(profile.mean_run_length, count / static_cast<double>(runs.size()));
    EXPECT_EQ(std::pair(profile.warp_collisions, profile.warp_depth), collisions(values, 32));
    EXPECT_DOUBLE_EQ(profile.block_collisions, collisions(values, 1024).first);
    EXPECT_FALSE(profile.collisions_sampled);
  }
}

TEST(Profile, TheSampleDoesNotFallInStepWithAPattern) {
  // Every other block is one key; in the rest no warp has a repeat.
  std::string keys(1 << 23, 0);
  for (std::size_t at = 0; at < keys.size(); ++at) {
    if (at / 1024 % 2 == 1) keys[at] = static_cast<char>(at % 32);
  }
  const Profile profile = read_bytes(keys, with_dtype("u8")).profile;
  EXPECT_TRUE(profile.collisions_sampled);
  EXPECT_NEAR(profile.warp_collisions, 31.0 / 64, 0.03);
}

}  // namespace
}  // namespace contend::bench
