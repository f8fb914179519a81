#include "contend/detail/core/sample.cuh"

#include "contend/detail/core/source.cuh"
#include "library/buffer.cuh"
#include "library/keys.cuh"

namespace contend::test {
namespace {

using detail::KeySample;
constexpr std::int64_t kKeys = (1 << 23) + 4321;
constexpr unsigned kAll = KeySample::kSize;

template <bool kStopsAtRuns>
__global__ void take_sample(const int* keys, std::int64_t n, unsigned bins,
                            detail::SampleScale scale, KeySample* sample) {
  const KeySample found = detail::sample_keys<256, kStopsAtRuns>(
      detail::counting(keys, n, detail::KeyIsBin{bins}), scale, detail::dynamic_shared<unsigned>());
  if (threadIdx.x == 0) *sample = found;
}

// For 4-byte cells behind an L2 cache of 50 MiB.
template <bool kStopsAtRuns = false>
KeySample sample_of(const std::vector<int>& keys, unsigned bins) {
  const Buffer<int> on_device(keys);
  const Buffer<KeySample> sample(1);
  ok(detail::launch(take_sample<kStopsAtRuns>, {1, 256, detail::kSampleBytes}, nullptr,
                    on_device.data(), on_device.size(), bins,
                    detail::SampleScale(4, {1, 0, 50 << 20}), sample.data()));
  return sample.at(0);
}

TEST(KeySample, EstimatesWhatACacheWouldMiss) {
  constexpr unsigned kBins = 1 << 20;
  std::vector<int> keys = make_keys<int>(Shape::uniform, kKeys, kBins, 1);
  const KeySample uniform = sample_of(keys, kBins);
  EXPECT_GE(uniform.misses, kAll * 3 / 4);
  EXPECT_GE(uniform.turns, uniform.misses * 95 / 100);
  EXPECT_LE(sample_of(keys, kBins / 100).misses, kAll / 50) << "ignored keys are no misses";
  for (std::int64_t i = kKeys / 64; i < kKeys; ++i) keys[i] = keys[i - kKeys / 64];
  EXPECT_GE(sample_of(keys, kBins).misses, kAll * 7 / 10) << "a long cycle has no hot key";
  for (int& key : keys) key = key % 100 * 10'000;
  EXPECT_LE(sample_of(keys, kBins).misses, kAll / 100);
  for (std::int64_t i = 0; i < kKeys; ++i) keys[i] = i / 16;
  const KeySample sorted = sample_of(keys, kBins);
  EXPECT_NEAR(sorted.misses, kAll / 16, kAll / 100);
  EXPECT_EQ(sorted.turns, 0U);
}

TEST(KeySample, TellsSpreadKeysFromTheRest) {
  for (const Shape shape : {Shape::uniform, Shape::skewed, Shape::runs, Shape::one_bin}) {
    const KeySample sample = sample_of(make_keys<int>(shape, kKeys, 500'000, 3), 500'000);
    EXPECT_EQ(sample.is_spread(), shape == Shape::uniform);
    EXPECT_EQ(sample.keys_change, shape != Shape::one_bin);
    EXPECT_FALSE(sample.is_coalesced());
  }
  std::vector<int> keys = make_keys<int>(Shape::uniform, kKeys, 500'000, 3);
  for (int& key : keys) key = key % 100 == 0 ? 7 : key;
  EXPECT_FALSE(sample_of(keys, 500'000).is_spread()) << "one key has 1%";
}

TEST(KeySample, FindsNoStraysWhereKeysKeepToPartsOfTheOutput) {
  constexpr unsigned kBins = 30'000'000;
  std::vector<int> keys = make_keys<int>(Shape::uniform, kKeys, kBins, 5);
  EXPECT_GE(sample_of(keys, kBins).strays(), kAll * 7 / 10);
  for (std::int64_t i = 0; i < kKeys; ++i) keys[i] = 3 * i + keys[i] % 500'000;
  EXPECT_EQ(sample_of(keys, kBins).strays(), 0U);
  for (const int streams : {1, 5}) {
    const KeySample sample = sample_of(sweeping_keys<int>(kKeys, kBins, streams), kBins);
    EXPECT_EQ(sample.strays(), 0U);
    EXPECT_TRUE(sample.is_coalesced());
  }
}

TEST(KeySample, StopsEarlyOnlyIfAllKeysAreInLongRuns) {
  std::vector<int> keys(kKeys);
  for (std::int64_t i = 0; i < kKeys; ++i) keys[i] = i / 16;
  EXPECT_EQ(sample_of<true>(keys, 1 << 20).misses, 0U);
  const auto uniform = make_keys<int>(Shape::uniform, kKeys / 2, 1 << 20, 1);
  std::copy(uniform.begin(), uniform.end(), keys.begin());
  EXPECT_GE(sample_of<true>(keys, 1 << 20).misses, kAll / 3);
}

// The guards around the keys would count as other keys.
TEST(KeySample, StaysInsideTheShortestInput) {
  EXPECT_FALSE(sample_of(std::vector<int>(KeySample::kLeastKeys, 3), 10).keys_change);
}

}  // namespace
}  // namespace contend::test
