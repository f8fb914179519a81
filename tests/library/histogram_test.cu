#include "contend/histogram.cuh"

#include <cmath>
#include <limits>
#include <numeric>

#include "library/buffer.cuh"
#include "library/keys.cuh"

namespace contend::test {
namespace {

using std::int64_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

// Enough to take the partitioned path, and no multiple of anything.
constexpr int64_t kLong = (1 << 22) + 12345;

template <class Counter, class Sample, class Bins>
std::vector<Counter> on_gpu(const Buffer<Sample>& samples, Bins bins, int64_t size) {
  const Buffer<Counter> counts(size, 1);
  const std::size_t temp_bytes = call_with_temp([&](void* temp, std::size_t& bytes) {
    return histogram(temp, bytes, samples.data(), samples.size(), counts.data(), bins);
  });
  EXPECT_LE(temp_bytes, samples.bytes() + counts.bytes());
  return counts.to_host();
}

template <class Counter = u32, class Key>
testing::AssertionResult counts_right(const std::vector<Key>& keys, int64_t bins, int offset = 0) {
  std::vector<Counter> expected(bins);
  for (const Key key : keys) {
    if (in_range(key, bins)) ++expected[key];
  }
  return same(on_gpu<Counter>(Buffer<Key>(keys, offset), bins, bins), expected)
         << " (" << keys.size() << " keys, " << bins << " bins, offset " << offset << ")";
}

template <class Key, class Counter>
void expect_right_on_random_inputs() {
  std::mt19937 random(sizeof(Key));
  for (unsigned seed = 0; seed < 40; ++seed) {
    const int64_t bins = any_size(random, 1 << 22);
    const int64_t n = seed < 5 ? kLong : any_size(random, 1 << 19);
    const int64_t used = seed < 5 ? 150'000 + seed * 400'001 : bins;
    const auto keys = make_keys<Key>(kShapes[seed % 5], n, used, seed);
    EXPECT_TRUE(counts_right<Counter>(keys, used, random() % 16)) << "seed " << seed;
  }
}

TEST(Histogram, MatchesTheCpuOnBytes) { expect_right_on_random_inputs<std::uint8_t, u32>(); }
TEST(Histogram, MatchesTheCpuOnSignedBytes) { expect_right_on_random_inputs<std::int8_t, u64>(); }
TEST(Histogram, MatchesTheCpuOn16Bits) { expect_right_on_random_inputs<std::uint16_t, u64>(); }
TEST(Histogram, MatchesTheCpuOn32Bits) { expect_right_on_random_inputs<u32, u32>(); }
TEST(Histogram, MatchesTheCpuOnSigned64Bits) { expect_right_on_random_inputs<int64_t, u64>(); }

TEST(Histogram, NoItemsClearTheCounts) { EXPECT_TRUE(counts_right(std::vector<u32>{}, 300)); }
TEST(Histogram, CountsOneItem) { EXPECT_TRUE(counts_right(std::vector<u32>{7}, 8)); }

TEST(Histogram, TakesAnySizeAtAnyAlignment) {
  for (int offset = 0; offset < 16; ++offset) {
    for (const int64_t n : {2, 15, 2047, 2048 + offset, 70'001}) {
      EXPECT_TRUE(counts_right(make_keys<std::uint8_t>(Shape::uniform, n, 200, 1), 200, offset));
      EXPECT_TRUE(counts_right(make_keys<u32>(Shape::uniform, n, 200, 1), 200, offset));
    }
    // With so many bins, even two keys take the kernel of long inputs.
    for (const int64_t n : {2, 15, 2048 + offset}) {
      EXPECT_TRUE(counts_right(make_keys<std::uint8_t>(Shape::uniform, n, 200, 1), 9000, offset));
      EXPECT_TRUE(counts_right(make_keys<u32>(Shape::uniform, n, 9000, 1), 9000, offset));
    }
  }
}

TEST(Histogram, TakesSizesOnBothSidesOfWhatOneBlockCounts) {
  for (const int64_t bins : {1, 8192, 8193}) {
    for (const int64_t n : {0, 1025, 8192, 8193}) {
      EXPECT_TRUE(counts_right<u64>(make_keys<int64_t>(Shape::stray, n, bins, 5), bins));
      EXPECT_TRUE(counts_right(make_keys<std::int8_t>(Shape::stray, n, 100, 5), bins));
    }
  }
}

TEST(Histogram, TakesBinCountsOnBothSidesOfEveryLimit) {
  for (const int64_t bins :
       {1, 16'383, 16'384, 32'767, 32'768, 58'111, 58'112, 64'000, 65'472, 65'473, 100'000, 116'223,
        116'224, 232'384, 232'385, 1 << 21, (1 << 21) + 1, 14'234'160}) {
    for (const Shape shape : {Shape::uniform, Shape::stray}) {
      EXPECT_TRUE(counts_right(make_keys<u32>(shape, kLong, bins, 2), bins, 1));
    }
  }
}

TEST(Histogram, CountsKeysThatShareABankOrTakeTurns) {
  for (const int64_t bins : {5'000, 30'001, 100'001, 200'001, 500'001}) {
    std::vector<u32> keys = make_keys<u32>(Shape::uniform, 2 * kLong, bins, 4);
    for (u32& key : keys) key -= key % 64;
    EXPECT_TRUE(counts_right(keys, bins));
    for (int64_t i = 0; i < 2 * kLong; ++i) keys[i] = i % 2 * (bins - 1);
    EXPECT_TRUE(counts_right(keys, bins));
  }
}

TEST(Histogram, OneBinHoldsMoreThanAFloatCanCount) {
  const std::vector<u32> keys((1 << 24) + 1000, 2);
  for (const int64_t bins : {3, 30'000, 100'000, 200'000, 1 << 20, 14'234'160}) {
    EXPECT_TRUE(counts_right(keys, bins));
  }
}

TEST(Histogram, PackedCountersWrapWithoutLoss) {
  // Three hot bins, of which two share a word, and each gets far more than 65,535 in every block.
  std::vector<std::uint16_t> keys = make_keys<std::uint16_t>(Shape::uniform, 1 << 26, 3, 3);
  for (std::uint16_t& key : keys) key += 20'000;
  // 20,001 and 60,001 bins pack on a GPU with 64 KiB and with 227 KiB. In the first, the last bin
  // shares its word with the spare counter.
  for (const int64_t bins : {20'001, 30'000, 60'001}) EXPECT_TRUE(counts_right<u64>(keys, bins));
}

// The sample reads only the start of each 64th of the keys. Uniform keys there keep the histogram
// from choosing the cache, whatever the rest are. It calls `write(first, keys)` for each start.
template <class Key, class Write>
void hide_from_the_sample(int64_t n, int64_t bins, Write write) {
  for (int part = 0; part < 64; ++part) {
    write(n / 64 * part, make_keys<Key>(Shape::uniform, 66'000, bins, part));
  }
}

TEST(Histogram, PackedHalvesWrapWithoutLossWhereTheyMeetAndEnd) {
  // These are counted in halves on a GPU with 64 KiB and with 227 KiB.
  for (const int64_t bins : {40'001, 200'001}) {
    const auto second = static_cast<u32>(detail::packed_part_bins<2>(bins));
    const u32 hot[] = {second - 1, second, second + 1, u32(bins - 1), u32(bins)};
    std::vector<u32> keys = make_keys<u32>(Shape::uniform, 1 << 26, 5, 3);
    for (u32& key : keys) key = hot[key];
    hide_from_the_sample<u32>(keys.size(), bins, [&](int64_t first, const auto& uniform) {
      std::copy(uniform.begin(), uniform.end(), keys.begin() + first);
    });
    EXPECT_TRUE(counts_right<u64>(keys, bins));
  }
}

TEST(Histogram, TilesOfCloseKeysAndOfFarOnesAddUp) {
  constexpr int kBins = 500'000;
  constexpr int kTile = detail::KeyPartition::kTileItems;
  constexpr int kWindow = detail::kWindowBins;
  std::mt19937 random(5);
  std::vector<int> keys;
  while (keys.size() < kLong) {
    // Around either end of the bins too, and so in part ignored.
    const int middles[] = {0, kBins - 2, int(random() % (kBins / 2) * 2)};
    const int middle = middles[random() % 3];
    for (int i = 0; i < kTile; ++i) keys.push_back(middle - kWindow / 2 + random() % kWindow);
    keys[keys.size() - kTile] = keys.back() = middle;
    // One key just inside the window, just outside it, far away or ignored.
    const int strays[] = {-kWindow / 2 - 1, -kWindow / 2, kWindow / 2 - 1,
                          kWindow / 2,      99'999,       -kBins};
    keys[keys.size() - 2 - random() % (kTile - 2)] = middle + strays[random() % 6];
  }
  for (const int offset : {0, 1}) EXPECT_TRUE(counts_right(keys, kBins, offset));
}

TEST(Histogram, TakesLengthsOnBothSidesOfShort) {
  for (const int64_t n : lengths_around_short()) {
    for (const Shape shape : kShapes) {
      EXPECT_TRUE(counts_right(make_keys<u32>(shape, n, 300'000, 6), 300'000, 1));
    }
  }
}

constexpr int64_t kSampled = (1 << 23) + 4321;

// These take halves, partitions of few and of many buckets, and slices, on a GPU with 64 KiB and
// with 227 KiB.
TEST(SampledHistogram, CountsRightWhicheverWayTheSampleChooses) {
  for (const int64_t bins : {40'001, 200'001, 400'001, 3'000'001, 14'234'161, 20'000'003}) {
    for (const Shape shape : kShapes) {
      EXPECT_TRUE(counts_right(make_keys<u32>(shape, kSampled, bins, 4), bins, 1));
    }
  }
}

TEST(SampledHistogram, CountsKeysThatWouldCoalesce) {
  for (const int64_t n : {int64_t{2'000'003}, kSampled}) {
    for (const int streams : {1, 3}) {
      EXPECT_TRUE(counts_right(sweeping_keys<int>(n, 5'000'011, streams), 5'000'000, streams));
    }
  }
  EXPECT_TRUE(counts_right(sweeping_keys<int64_t>(2'000'003, 700'001, 1), 700'000));
}

TEST(SampledHistogram, CountsKeysThatCoalesceInPartsOnly) {
  for (const bool has_hot_key : {false, true}) {
    EXPECT_TRUE(counts_right(partly_coalescing_keys(kSampled, 900'000, has_hot_key), 900'000, 1));
  }
}

template <class Key>
__global__ void set_every(int64_t stride, Key* keys, Key key) {
  keys[blockIdx.x * stride] = key;
}

template <class Key>
__global__ void count_all_but_zero(const Key* keys, int64_t n, unsigned long long* counts) {
  const int64_t i = blockIdx.x * int64_t{blockDim.x} + threadIdx.x;
  if (i < n && keys[i] != 0) atomicAdd(counts + keys[i], 1ULL);
}

// Nearly all keys are 0. One in every `stride` is the last bin's.
template <class Key>
void expect_counts_past_2_to_the_31(int64_t bins, int64_t stride, bool hidden = true) {
  constexpr int64_t n = (int64_t{1} << 31) + 5;
  if (!gpu_has_free(2 * n * sizeof(Key))) GTEST_SKIP() << "too little GPU memory";
  const Buffer<Key> keys(n);
  keys.clear();
  ok(detail::launch(set_every<Key>, {n / stride}, nullptr, stride, keys.data(), Key(bins - 1)));
  const Key last[] = {1, 2, 2};
  ok(cudaMemcpy(keys.data() + n - 3, last, sizeof(last), cudaMemcpyHostToDevice));
  if (hidden) {
    hide_from_the_sample<Key>(n, bins, [&](int64_t first, const std::vector<Key>& uniform) {
      ok(cudaMemcpy(keys.data() + first, uniform.data(), uniform.size() * sizeof(Key),
                    cudaMemcpyHostToDevice));
    });
  }
  const Buffer<unsigned long long> counted(bins);
  counted.clear();
  ok(detail::launch(count_all_but_zero<Key>, {detail::ceil_div(n, 1024), 1024}, nullptr,
                    keys.data(), n, counted.data()));
  const auto on_host = counted.to_host();
  std::vector<u64> expected(on_host.begin(), on_host.end());
  expected[0] = n - std::accumulate(expected.begin(), expected.end(), u64{0});
  EXPECT_TRUE(same(on_gpu<u64>(keys, bins, bins), expected));
}

TEST(HugeHistogram, CountsBytes) { expect_counts_past_2_to_the_31<std::uint8_t>(256, 1 << 30); }
TEST(HugeHistogram, CountsInHalves) { expect_counts_past_2_to_the_31<u32>(200'000, 1 << 30); }
TEST(HugeHistogram, CountsCloseKeys) { expect_counts_past_2_to_the_31<u32>(300'000, 1 << 30); }
TEST(HugeHistogram, CountsInPartitions) { expect_counts_past_2_to_the_31<u32>(300'000, 1 << 12); }
TEST(HugeHistogram, CountsThroughTheCache) {
  for (const int64_t bins : {200'000, 300'000}) {
    expect_counts_past_2_to_the_31<u32>(bins, 1 << 12, false);
  }
}

std::vector<u32> in_even_bins(const std::vector<float>& samples, even_bins bins) {
  return on_gpu<u32>(Buffer<float>(samples), bins, bins.count);
}

TEST(EvenBins, IgnoreNanInfinitiesAndTheUpperEdge) {
  const float infinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(in_even_bins({NAN, infinity, -infinity, 1, -1.5F, -1, -0.0F, 0, -1e-30F, 0.99999994F},
                         {2, -1, 1}),
            (std::vector<u32>{2, 3}));
}

TEST(EvenBins, ASampleOnAnEdgeCountsAboveItAndTheFloatBeforeItBelow) {
  for (const int64_t bins : {1, 7, 49, 1000, 100'000, 1'000'003}) {
    std::vector<float> samples;
    for (int64_t edge = 0; edge <= bins; ++edge) {
      const float at = static_cast<float>(3 * edge - 12);
      samples.insert(samples.end(), {at, std::nextafter(at, -INFINITY)});
    }
    EXPECT_TRUE(
        same(in_even_bins(samples, {bins, -12, 3.0F * bins - 12}), std::vector<u32>(bins, 2)));
  }
}

TEST(EvenBins, MatchTheCpuOnRandomSamples) {
  std::mt19937 random(4);
  const int64_t long_trials[] = {40'001, 200'001, 500'000, 500'000};
  for (int trial = 0; trial < 23; ++trial) {
    const int64_t count = trial < 4 ? long_trials[trial] : any_size(random, 1 << 21);
    const even_bins bins{count, -0.01F * (random() % 500), 0.1F + 0.01F * (random() % 500)};
    std::vector<float> samples(trial < 4 ? kLong : 100'000);
    std::vector<u32> expected(count);
    for (float& sample : samples) {
      sample = std::uniform_real_distribution<float>(-6, 6)(random);
      const long double at = (static_cast<long double>(sample) - bins.lower) * count /
                             (static_cast<long double>(bins.upper) - bins.lower);
      if (at >= 0 && at < count) ++expected[static_cast<int64_t>(at)];
    }
    if (trial == 3) {
      std::sort(samples.begin(), samples.end());
      for (int i = 1; i < 10; ++i) samples.insert(samples.begin() + i * (kLong / 10), NAN);
    }
    EXPECT_TRUE(same(in_even_bins(samples, bins), expected)) << "trial " << trial;
  }
}

// The middle edge is 0.5 + 0.5e-30, which a double cannot tell from 0.5.
TEST(EvenBins, FloatSamplesAreComparedWithTheExactEdges) {
  EXPECT_EQ(in_even_bins({0.5F}, {2, 1e-30F, 1}), (std::vector<u32>{1, 0}));
}

TEST(EvenBins, SpanAllOfAFloatOrAlmostNone) {
  const float most = std::numeric_limits<float>::max();
  const float least = std::numeric_limits<float>::denorm_min();
  EXPECT_EQ(in_even_bins({-most, -least, 0, most / 2, most * 0.9F}, {4, -most, most}),
            (std::vector<u32>{1, 1, 1, 2}));
  EXPECT_EQ(in_even_bins({0, least, 2 * least, 3 * least, 4 * least}, {2, 0, 4 * least}),
            (std::vector<u32>{2, 2}));
}

TEST(Histogram, BadArgumentsAreErrors) {
  const Buffer<u32> words(8);
  std::size_t bytes = 1;
  const auto call = [&](int64_t n, int64_t bins) {
    return histogram(words.data(), bytes, words.data() + 4, n, words.data(), bins);
  };
  EXPECT_EQ(call(4, 4), cudaSuccess);
  EXPECT_EQ(call(4, 5), cudaErrorInvalidValue) << "the counts overlap the keys";
  EXPECT_EQ(call(-1, 4), cudaErrorInvalidValue);
  EXPECT_EQ(call(4, 0), cudaErrorInvalidValue);
  EXPECT_EQ(call(4, (int64_t{1} << 31) + 1), cudaErrorInvalidValue);
  EXPECT_EQ(call(kLong, 300'000), cudaErrorInvalidValue) << "too little temporary storage";
  for (const even_bins bins : std::initializer_list<even_bins>{
           {4, 1, 1}, {4, 2, 1}, {4, NAN, 1}, {4, 0, INFINITY}, {0, 0, 1}}) {
    EXPECT_EQ(histogram(nullptr, bytes, static_cast<const float*>(nullptr), 0, words.data(), bins),
              cudaErrorInvalidValue);
  }
}

template <class Counter>
cudaError_t plan_to_count(int64_t n) {
  std::size_t bytes = 0;
  return histogram(nullptr, bytes, static_cast<const std::uint8_t*>(nullptr), n,
                   static_cast<Counter*>(nullptr), 256);
}

TEST(Histogram, RefusesCountersThatCannotHoldN) {
  EXPECT_EQ(plan_to_count<u32>(UINT32_MAX), cudaSuccess);
  EXPECT_EQ(plan_to_count<u32>((int64_t{1} << 32) + 5), cudaErrorInvalidValue);
  EXPECT_EQ(plan_to_count<int>(INT32_MAX), cudaSuccess);
  EXPECT_EQ(plan_to_count<int>(int64_t{1} << 31), cudaErrorInvalidValue);
  EXPECT_EQ(plan_to_count<u64>(int64_t{1} << 33), cudaSuccess);
}

}  // namespace
}  // namespace contend::test
