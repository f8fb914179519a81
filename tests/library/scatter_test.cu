#include "contend/scatter.cuh"

#include <cmath>

#include "library/buffer.cuh"
#include "library/keys.cuh"
#include "library/values.cuh"

namespace contend::test {
namespace {

using std::int64_t;

template <class Key, class Value, summation kOrder = summation::any_order>
std::vector<double> on_gpu(const std::vector<Key>& keys, const std::vector<Value>& values,
                           const std::vector<Value>& before, int key_offset = 0,
                           int value_offset = 0) {
  const Buffer<Key> device_keys(keys, key_offset);
  const Buffer<Value> device_values(values, value_offset);
  const Buffer<Value> output(before, value_offset);
  const std::size_t temp_bytes = call_with_temp([&](void* temp, std::size_t& bytes) {
    return scatter_add<kOrder>(temp, bytes, device_keys.data(), device_values.data(), keys.size(),
                               output.data(), output.size());
  });
  if (kOrder == summation::any_order && sizeof(Value) > 2) {
    EXPECT_LE(temp_bytes, device_keys.bytes() + device_values.bytes() + output.bytes());
  }
  return as_doubles(output.to_host());
}

// Values are small whole numbers. A cell takes no more than `exact_up_to` in absolute value, so
// that every order of adding gives the same sum.
template <class Value, class Key>
void expect_right(const std::vector<Key>& keys, int64_t cells, double exact_up_to, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Value> values(keys.size(), Value(0));
  std::vector<double> expected(cells, 5);
  std::vector<double> room(cells, exact_up_to - 5);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const int value = static_cast<int>(random() % 7) - 3;
    const bool counts = in_range(keys[i], cells);
    if (counts && (room[keys[i]] -= std::abs(value)) < 0) continue;
    values[i] = Value(value);
    if (counts) expected[keys[i]] += value;
  }
  const auto found =
      on_gpu(keys, values, std::vector<Value>(cells, Value(5)), random() % 4, seed / 5 % 4);
  EXPECT_TRUE(same(found, expected)) << "seed " << seed << ", " << cells << " cells";
}

template <class Key, class Value>
void expect_right_on_random_inputs(double exact_up_to) {
  std::mt19937 random(sizeof(Key) + sizeof(Value));
  for (unsigned seed = 0; seed < 35; ++seed) {
    const int64_t cells = any_size(random, 1 << 21);
    const int64_t n = seed < 5 ? 3'000'001 : any_size(random, 1 << 19);
    expect_right<Value>(make_keys<Key>(kShapes[seed % 5], n, cells, seed), cells, exact_up_to,
                        seed);
  }
}

TEST(Scatter, AddsInts) { expect_right_on_random_inputs<std::int16_t, int>(0x1p30); }
TEST(Scatter, Adds64BitInts) { expect_right_on_random_inputs<std::uint8_t, int64_t>(0x1p53); }
TEST(Scatter, AddsFloats) { expect_right_on_random_inputs<std::uint32_t, float>(0x1p24); }
TEST(Scatter, AddsDoubles) { expect_right_on_random_inputs<int64_t, double>(0x1p53); }
TEST(Scatter, AddsHalves) { expect_right_on_random_inputs<int, __half>(2048); }
TEST(Scatter, AddsBfloats) { expect_right_on_random_inputs<int, __nv_bfloat16>(256); }

TEST(Scatter, TakesLengthsOnBothSidesOfShort) {
  unsigned seed = 0;
  for (const int64_t n : lengths_around_short()) {
    for (const Shape shape : kShapes) {
      expect_right<double>(make_keys<int>(shape, n, 300'000, seed), 300'000, 0x1p53, seed);
      ++seed;
    }
  }
}

TEST(Scatter, AFewCellsThatEveryWarpFightsOverLoseNothing) {
  for (const int64_t n : {100'001, 3'000'001}) {
    const auto keys = make_keys<std::uint32_t>(Shape::uniform, n, 3, 7);
    expect_right<float>(keys, 3, 0x1p24, 7);
    expect_right<int64_t>(std::vector<std::uint8_t>(keys.begin(), keys.end()), 3, 0x1p53, 7);
  }
}

TEST(Scatter, SmallOutputsAreSummedInColumns) {
  unsigned seed = 0;
  for (const int64_t cells : {1, 255, 700, 1500, 3600}) {
    for (const Shape shape : kShapes) {
      const auto keys = make_keys<int>(shape, 2'000'003, cells, ++seed);
      expect_right<float>(keys, cells, 0x1p24, seed);
      expect_right<double>(keys, cells, 0x1p53, seed);
    }
  }
}

constexpr int64_t kLongEnoughToSplit = (1 << 23) + 8191;

// The sample takes only the first keys of the first 64th, so the others there can be as bad as any.
template <class Key, class Value>
void expect_right_when_split(double exact_up_to) {
  unsigned seed = 0;
  for (const int64_t cells : {32'768, 300'001, 1 << 19, 1 << 21}) {
    auto keys = make_keys<Key>(Shape::uniform, kLongEnoughToSplit, cells, seed);
    const auto unseen = make_keys<Key>(kShapes[4 - seed % 4], kLongEnoughToSplit / 65, cells, seed);
    std::copy(unseen.begin(), unseen.end(), keys.begin() + 100);
    keys.back() = -1;
    expect_right<Value>(keys, cells, exact_up_to, seed);
    seed += 5;
  }
}

TEST(SplitScatter, AddsFloats) { expect_right_when_split<int, float>(0x1p24); }
TEST(SplitScatter, AddsInts) { expect_right_when_split<int64_t, int>(0x1p30); }
TEST(SplitScatter, AddsHalves) { expect_right_when_split<int, __half>(2048); }

TEST(SplitScatter, HotKeysGoThroughTheCacheInstead) {
  expect_right<float>(make_keys<int>(Shape::skewed, kLongEnoughToSplit, 300'001, 1), 300'001,
                      0x1p24, 1);
}

TEST(Scatter, AnOutputBeyondTheL2CacheIsUpdatedInSlices) {
  constexpr int64_t cells = 14'234'161;
  for (const Shape shape : {Shape::uniform, Shape::stray, Shape::one_bin}) {
    expect_right<float>(make_keys<int>(shape, kLongEnoughToSplit, cells, 6), cells, 0x1p24, 6);
  }
}

TEST(Scatter, AddsKeysThatWouldCoalesce) {
  expect_right<float>(sweeping_keys<int>(kLongEnoughToSplit, 900'001, 1), 900'000, 0x1p24, 1);
  expect_right<double>(sweeping_keys<int64_t>(2'000'003, 900'001, 3), 900'000, 0x1p53, 7);
  // These are hot as well.
  expect_right<float>(sweeping_keys<int>(3'000'003, 500, 1), 900'000, 0x1p24, 0);
}

TEST(Scatter, AddsKeysThatCoalesceInPartsOnly) {
  for (const int64_t n : {int64_t{2'000'003}, kLongEnoughToSplit}) {
    expect_right<float>(partly_coalescing_keys(n, 900'000, true), 900'000, 0x1p24, 1);
    expect_right<int>(partly_coalescing_keys(n, 900'000, false), 900'000, 0x1p30, 2);
  }
}

TEST(Scatter, AddsAFewHalvesToManyCells) {
  unsigned seed = 0;
  for (const int64_t n : {1, 4097, 60'001}) {
    for (const Shape shape : kShapes) {
      expect_right<__half>(make_keys<int>(shape, n, 2'000'001, seed), 2'000'001, 2048, seed);
      ++seed;
    }
  }
}

// Many cold keys fill every block's cache before some other keys turn hot.
TEST(Scatter, KeysThatTurnHotLateLoseNothing) {
  constexpr int64_t n = 6'000'000;
  constexpr int64_t cells = 1 << 20;
  auto keys = make_keys<int>(Shape::uniform, n, cells, 5);
  for (int64_t i = n * 3 / 4; i < n; ++i) {
    if (keys[i] % 3 != 0) keys[i] = keys[i] % 5 * 1001;
  }
  expect_right<float>(keys, cells, 0x1p24, 5);
  expect_right<int>(std::vector<int64_t>(keys.begin(), keys.end()), cells, 0x1p30, 5);
}

// Each cell must be within one rounding of the double sum, apart from the error of a sum in float.
template <class Half, summation kOrder>
void expect_rounded_once(int64_t n, int64_t cells, int64_t touched, double epsilon) {
  for (const Shape shape : {Shape::uniform, Shape::skewed}) {
    const auto keys = make_keys<int>(shape, n, touched, 2);
    const auto values = fractions<Half>(n, 1.0 / 256, 2);
    std::vector<double> expected(cells, 1);
    for (int64_t i = 0; i < n; ++i) expected[keys[i]] += static_cast<double>(values[i]);
    const auto found =
        on_gpu<int, Half, kOrder>(keys, values, std::vector<Half>(cells, Half(1)), 0, 1);
    EXPECT_LE(worst_relative_error(found, expected), epsilon + 1e-4) << n << " into " << cells;
  }
}

TEST(Scatter, SumsOf16BitFloatsAreRoundedOnce) {
  constexpr auto kAny = summation::any_order;
  const std::pair<int, int> sizes[] = {{200'000, 7}, {3'000'000, 3'000}, {9'000'000, 40'001}};
  for (const auto& [n, cells] : sizes) {
    expect_rounded_once<__nv_bfloat16, kAny>(n, cells, cells, 0x1p-8);
    expect_rounded_once<__half, kAny>(n, cells, cells, 0x1p-11);
  }
  expect_rounded_once<__nv_bfloat16, kAny>(100'000, 15'000'000, 50, 0x1p-8);  // by leaders
  expect_rounded_once<__nv_bfloat16, kAny>(100'000, 34'000'000, 50, 0x1p-8);  // by sorting
  expect_rounded_once<__nv_bfloat16, summation::deterministic>(3'000'000, 3'000, 3'000, 0x1p-8);
}

TEST(DeterministicScatter, GivesTheSameBitsOnEveryRunAndAtAnyAlignment) {
  constexpr auto kOrder = summation::deterministic;
  std::mt19937 random(1);
  for (unsigned seed = 0; seed < 15; ++seed) {
    const int64_t cells = any_size(random, 1 << 21);
    const int64_t n = seed < 5 ? 2'000'003 : any_size(random, 1 << 18);
    const auto keys = make_keys<int>(kShapes[seed % 5], n, cells, seed);
    const auto values = fractions<float>(n, 1, seed);
    std::vector<double> expected(cells, 1);
    for (int64_t i = 0; i < n; ++i) {
      if (in_range(keys[i], cells)) expected[keys[i]] += values[i];
    }
    const std::vector<float> before(cells, 1);
    const auto first = on_gpu<int, float, kOrder>(keys, values, before);
    EXPECT_LE(worst_relative_error(first, expected), 1e-5) << "seed " << seed;
    EXPECT_TRUE(same(on_gpu<int, float, kOrder>(keys, values, before, 1, 3), first));
  }
}

// Few cells beside the items, so that the sums are made of integers.
TEST(DeterministicScatter, AddsFloatsOfEverySizeExactlyInAnyOrder) {
  constexpr auto kOrder = summation::deterministic;
  constexpr int kCells = 220;
  std::mt19937 random(2);
  for (const int n : {50'000, 1'500'000}) {
    std::vector<std::pair<int, float>> items;
    std::vector<double> expected(kCells);
    for (int i = 0; i < n / 3; ++i) {
      // A cell has values of one size, and pairs of any size that cancel.
      const int cell = random() % kCells;
      const float value = std::ldexp(static_cast<int>(random() % 2001) - 1000, cell - 120);
      const float noise = std::ldexp(random() >> 8, std::min<int>(cell - 120 + random() % 9, 100));
      items.insert(items.end(), {{cell, value}, {cell, noise}, {cell, -noise}});
      expected[cell] += value;
    }
    for (double& sum : expected) sum = static_cast<float>(sum);
    for (int order = 0; order < 2; ++order) {
      std::shuffle(items.begin(), items.end(), random);
      std::vector<int> keys;
      std::vector<float> values;
      for (const auto& [key, value] : items) keys.push_back(key), values.push_back(value);
      EXPECT_TRUE(
          same(on_gpu<int, float, kOrder>(keys, values, std::vector<float>(kCells)), expected));
    }
  }
}

TEST(DeterministicScatter, KeepsInfinitiesAndTheGreatestSums) {
  constexpr int n = 1 << 16;
  std::vector<int> keys(n, 4);
  std::vector<float> values(n, 0x1.FFFFFEp23F);
  const float first[] = {INFINITY, INFINITY, -INFINITY, 1, INFINITY, -INFINITY, NAN, 1};
  for (int i = 0; i < 8; ++i) keys[i] = i / 2, values[i] = first[i];
  const auto found =
      on_gpu<int, float, summation::deterministic>(keys, values, std::vector<float>(5));
  EXPECT_EQ(found[0], INFINITY);
  EXPECT_EQ(found[1], -INFINITY);
  EXPECT_TRUE(std::isnan(found[2]) && std::isnan(found[3]));
  EXPECT_EQ(found[4], static_cast<float>((n - 8) * double{values.back()}));
  for (int exponent = 0; exponent < 24; ++exponent) {
    values.assign(n, std::ldexp(-0x1.FFFFFEp0F, exponent));
    EXPECT_EQ(
        (on_gpu<int, float, summation::deterministic>(std::vector<int>(n), values, {0.0F})[0]),
        n * double{values[0]});
  }
}

TEST(Scatter, NoItemsChangeNothing) {
  EXPECT_EQ((on_gpu<std::uint32_t, float>({}, {}, {1, 2})), (std::vector<double>{1, 2}));
}

template <class Half>
void expect_neighbours_untouched() {
  for (const int offset : {0, 1}) {
    // Cell 1 has an odd index and cell 4 is the last. Buffer's guards watch what lies beyond.
    const auto found =
        on_gpu<int, Half>({1, 4, 1}, {Half(1), Half(2), Half(3)},
                          {Half(-0.0F), Half(10), Half(-0.0F), Half(7), Half(20)}, 0, offset);
    EXPECT_EQ(found, (std::vector<double>{0, 14, 0, 7, 22}));
    EXPECT_TRUE(std::signbit(found[0]) && std::signbit(found[2]));
  }
}

TEST(Scatter, HalfAddsAtAnOddIndexAndTheLastTouchNoNeighbour) {
  expect_neighbours_untouched<__half>();
  expect_neighbours_untouched<__nv_bfloat16>();
}

TEST(Scatter, NanAndInfinityStayInTheirCells) {
  std::vector<std::uint32_t> keys = make_keys<std::uint32_t>(Shape::runs, 100'000, 4, 2);
  std::vector<float> values(keys.size(), 1);
  *(values.begin() + (std::find(keys.begin(), keys.end(), 1) - keys.begin())) = NAN;
  *(values.begin() + (std::find(keys.begin(), keys.end(), 2) - keys.begin())) = INFINITY;
  const auto found = on_gpu(keys, values, std::vector<float>(4));
  EXPECT_EQ(found[0], std::count(keys.begin(), keys.end(), 0));
  EXPECT_TRUE(std::isnan(found[1]));
  EXPECT_EQ(found[2], INFINITY);
  EXPECT_EQ(found[3], std::count(keys.begin(), keys.end(), 3));
}

TEST(Scatter, AFloatSumDoesNotStallAt2ToThe24) {
  constexpr int n = (1 << 24) + 1000;
  const auto found = on_gpu(std::vector<std::uint32_t>(n), std::vector<float>(n, 1), {0.0F});
  // Each block's sum is exact, and the few that are added above 2^24 round by at most 1.
  EXPECT_NEAR(found[0], n, 4);
}

TEST(HugeScatter, ReachesPast2ToThe31Items) {
  constexpr int64_t n = (int64_t{1} << 31) + 5;
  if (!gpu_has_free(6 * n)) GTEST_SKIP() << "too little GPU memory";
  const Buffer<std::uint8_t> keys(n);
  const Buffer<int> values(n);
  const Buffer<int> output(2);
  keys.clear();
  output.clear();
  ok(cudaMemset(values.data(), 0xFF, values.bytes()));  // -1
  ok(cudaMemset(keys.data() + n - 600, 1, 600));
  call_with_temp([&](void* temp, std::size_t& bytes) {
    return scatter_add(temp, bytes, keys.data(), values.data(), n, output.data(), 2);
  });
  EXPECT_EQ(output.to_host(), (std::vector<int>{600 - n, -600}));
}

}  // namespace
}  // namespace contend::test
