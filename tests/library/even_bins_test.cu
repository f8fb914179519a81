#include <cfloat>

#include "contend/histogram.cuh"
#include "library/buffer.cuh"
#include "library/exact_bins.cuh"

namespace contend::test {
namespace {

using std::int64_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

// Enough to be partitioned, and no multiple of anything.
constexpr int64_t kLong = (1 << 22) + 12345;

// Bounds that are whole, fractional, far apart in size, subnormal, or too far apart to subtract.
constexpr double kRanges[][2] = {
    {0, 256},       {-128, 128},        {-0.5, 255.5},       {0.1, 0.7},
    {-3.3, 1e5},    {1e-300, 100},      {-1e-300, 100},      {-1, 1},
    {0, 0x1p64},    {-0x1p63, 0x1p63},  {-1e30, 1e30},       {0x1p62, 0x1p62 + 4096},
    {0, 0x1p-1070}, {-1e-310, 0x1p-20}, {-DBL_MAX, DBL_MAX}, {-0x1p-130, 0x1p-130}};

// The rule is plain arithmetic, so the CPU can try more of it than there is time for on the GPU.
template <class Sample, class Bound>
void expect_exact_rule(Bound lower, Bound upper) {
  std::mt19937_64 random(1);
  for (const int64_t count :
       {1LL, 2LL, 3LL, 256LL, 1000LL, 1'000'003LL, (1LL << 31) - 1, 1LL << 31}) {
    const even_bins_of<Bound> bins{count, lower, upper};
    const detail::ExactBinRule<Sample> rule(count, lower, upper);
    for (const Sample sample : telling_samples<Sample>(bins, 50, random)) {
      ASSERT_EQ(rule.locate(sample), exact_bin(sample, bins))
          << +sample << " in " << count << " bins from " << lower << " to " << upper;
    }
  }
}

TEST(ExactBinRule, MatchesLongArithmeticWithDoubleBounds) {
  for (const auto& [lower, upper] : kRanges) {
    expect_exact_rule<std::int8_t>(lower, upper);
    expect_exact_rule<int>(lower, upper);
    expect_exact_rule<u32>(lower, upper);
    expect_exact_rule<int64_t>(lower, upper);
    expect_exact_rule<u64>(lower, upper);
    expect_exact_rule<float>(lower, upper);
    expect_exact_rule<double>(lower, upper);
  }
}

TEST(ExactBinRule, MatchesLongArithmeticWithIntegerBounds) {
  expect_exact_rule<int64_t>(INT64_MIN, INT64_MAX);
  expect_exact_rule<int64_t>(INT64_MAX - 1000, INT64_MAX);
  expect_exact_rule<int64_t>(u64{5}, UINT64_MAX);
  expect_exact_rule<u64>(u64{0}, UINT64_MAX);
  expect_exact_rule<u64>(UINT64_MAX - 3001, UINT64_MAX - 1);
  expect_exact_rule<u64>(INT64_MIN, int64_t{77});
  expect_exact_rule<int>(INT32_MIN, INT32_MAX);
  expect_exact_rule<std::uint8_t>(-1000, 0);
}

TEST(FloatBinRule, MatchesLongArithmetic) {
  std::mt19937_64 random(1);
  for (const auto& [low, high] : kRanges) {
    const auto lower = static_cast<float>(low);
    const auto upper = static_cast<float>(high);
    if (!std::isfinite(lower) || lower >= upper) continue;
    for (const int64_t count : {1LL, 3LL, 256LL, 1000LL, 1'000'003LL, 3'200'000LL, 1LL << 31}) {
      const even_bins bins{count, lower, upper};
      const detail::FloatBinRule rule(count, lower, upper);
      for (const float sample : telling_samples<float>(bins, 500, random)) {
        ASSERT_EQ(rule(sample), exact_bin(sample, bins)) << sample << " in " << count << " bins";
      }
    }
  }
}

template <class Sample, class Bins>
std::vector<u32> on_gpu(const std::vector<Sample>& samples, Bins bins) {
  const Buffer<Sample> device_samples(samples, 1);
  const Buffer<u32> counts(bins.count, 1);
  const std::size_t temp_bytes = call_with_temp([&](void* temp, std::size_t& bytes) {
    return histogram(temp, bytes, device_samples.data(), samples.size(), counts.data(), bins);
  });
  EXPECT_LE(temp_bytes, device_samples.bytes() + counts.bytes());
  return counts.to_host();
}

// Counts the telling samples, repeated until there are at least `least`.
template <class Sample, class Bins>
void expect_right(Bins bins, int64_t least = 1) {
  std::mt19937_64 random(bins.count);
  const std::vector<Sample> distinct = telling_samples<Sample>(bins, 1000, random);
  const int64_t repeats = detail::ceil_div(least, distinct.size());
  std::vector<u32> expected(bins.count + 1);
  for (const Sample sample : distinct) expected[exact_bin(widen(sample), bins)] += repeats;
  expected.pop_back();
  std::vector<Sample> samples;
  for (int64_t i = 0; i < repeats; ++i)
    samples.insert(samples.end(), distinct.begin(), distinct.end());
  EXPECT_TRUE(same(on_gpu(samples, bins), expected))
      << samples.size() << " samples in " << bins.count << " bins from " << bins.lower << " to "
      << bins.upper;
}

template <class Sample>
void expect_right_on_every_range_and_path() {
  for (const auto& [lower, upper] : kRanges) {
    expect_right<Sample>(even_bins_of<double>{1000, lower, upper});
  }
  expect_right<Sample>(even_bins{256, -128, 128});
  expect_right<Sample>(even_bins{300'000, -100.1F, 30'000});
  // Each strategy, on a GPU with 64 KiB and with 227 KiB.
  for (const int64_t count : {300, 20'001, 60'001, 200'001, 500'000, (1 << 21) + 1}) {
    expect_right<Sample>(even_bins{count, -100.1F, 30'000}, kLong);
  }
}

TEST(ExactEvenBins, CountSignedBytes) { expect_right_on_every_range_and_path<std::int8_t>(); }
TEST(ExactEvenBins, CountHalves) { expect_right_on_every_range_and_path<__half>(); }
TEST(ExactEvenBins, CountBfloats) { expect_right_on_every_range_and_path<__nv_bfloat16>(); }
TEST(ExactEvenBins, Count64BitInts) { expect_right_on_every_range_and_path<int64_t>(); }
TEST(ExactEvenBins, CountDoubles) { expect_right_on_every_range_and_path<double>(); }

TEST(ExactEvenBins, TakeIntegerBoundsThatNoDoubleHolds) {
  constexpr int64_t kStart = (int64_t{1} << 60) + 1;
  const std::vector<int64_t> samples{kStart - 1, kStart, kStart + 1, kStart + 2, kStart + 4};
  EXPECT_EQ(on_gpu(samples, even_bins_of<int64_t>{2, kStart, kStart + 4}),
            (std::vector<u32>{2, 1}));
  expect_right<int64_t>(even_bins_of<int64_t>{1000, INT64_MIN, INT64_MAX});
}

TEST(ExactEvenBins, AnEdgeIsNotRounded) {
  // The double nearest to 0.3 is below three tenths, and the one nearest to 0.1 is above a tenth.
  EXPECT_EQ(on_gpu<double>({0.1, 0.3, 0.5, -0.0, 1, NAN}, even_bins{10, 0, 1}),
            (std::vector<u32>{1, 1, 1, 0, 0, 1, 0, 0, 0, 0}));
  EXPECT_EQ(on_gpu<double>({0.5}, even_bins{2, 1e-30F, 1}), (std::vector<u32>{1, 0}));
}

TEST(ExactEvenBins, BadArgumentsAreErrors) {
  const double* samples = nullptr;
  u32* counts = nullptr;
  std::size_t bytes = 1;
  for (const even_bins_of<double> bins :
       std::initializer_list<even_bins_of<double>>{{4, 1, 1},
                                                   {4, 2, 1},
                                                   {4, NAN, 1},
                                                   {4, 0, NAN},
                                                   {4, -INFINITY, 0},
                                                   {4, 0, INFINITY},
                                                   {0, 0, 1},
                                                   {-1, 0, 1},
                                                   {(int64_t{1} << 32) + 1, 0, 1}}) {
    EXPECT_EQ(histogram(nullptr, bytes, samples, 0, counts, bins), cudaErrorInvalidValue);
  }
  EXPECT_EQ(histogram(nullptr, bytes, samples, -1, counts, {4, 0.F, 1.F}), cudaErrorInvalidValue);
  const Buffer<u32> words(8);
  EXPECT_EQ(histogram(words.data(), bytes, samples, 1, words.data() + 1, {4, 0.F, 1.F}),
            cudaErrorInvalidValue);
}

}  // namespace
}  // namespace contend::test
