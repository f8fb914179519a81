#include "contend/block_accumulator.cuh"

#include <limits>

#include "library/divergence.cuh"
#include "library/values.cuh"

namespace contend::test {
namespace {

constexpr int kSize = 20;  // so that some keys, and the second of some pairs, lie outside

// What item i adds for a key.
struct Update {
  __host__ __device__ Update(unsigned key, int i)
      : index(int(key) - 1), value(i % 7 - 3), as_pair(i % 2 == 0) {}

  int index, value;
  bool as_pair;  // with a 1 for the next cell
};

// `scale` is one fixed_point, or nothing. It flushes twice, to show that a flush clears.
template <class Value, class Cell, class... Scale>
__global__ void accumulate(const unsigned* keys, Cell* output, Scale... scale) {
  __shared__ Cell cells[kSize];
  const block_accumulator sums(cells, kSize, scale...);
  for (int round = 0; round < 2; ++round) {
    diverge(keys[item_index()], item_index(), [&](unsigned key) {
      const auto [index, value, as_pair] = Update(key, item_index());
      if (as_pair) return sums.add(index, {Value(value), Value(1)});
      sums.add(index, Value(value));
    });
    sums.flush(output);
  }
}

template <class Value, class Cell, class... Scale>
void expect_right_sums(Scale... scale) {
  for_ragged_keys([&](const std::vector<unsigned>& keys, int) {
    std::vector<double> expected(kSize);
    for (int i = 0; i < kRaggedItems; ++i) {
      diverge(keys[i], i, [&](unsigned key) {
        const auto [index, value, as_pair] = Update(key, i);
        if (in_range(index, kSize)) expected[index] += 2 * value;
        if (as_pair && in_range(index + 1, kSize)) expected[index + 1] += 2;
      });
    }
    const Buffer<unsigned> device_keys(keys);
    const Buffer<Cell> output(kSize);
    output.clear();
    launch_ragged(accumulate<Value, Cell, Scale...>, device_keys.data(), output.data(), scale...);
    std::vector<double> found;
    for (const Cell& sum : output.to_host()) {
      if constexpr (sizeof...(scale) == 0) {
        found.push_back(sum);
      } else {
        found.push_back(scale.value_of(sum)...);
      }
    }
    EXPECT_TRUE(same(found, expected));
  });
}

TEST(BlockAccumulator, IsRightUnderDivergenceAndIgnoresWhatLiesOutside) {
  expect_right_sums<int, int>();
  expect_right_sums<std::int64_t, std::int64_t>();
  expect_right_sums<float, float>();
  expect_right_sums<double, double>();
  expect_right_sums<float, fixed_sum>(fixed_point(3));
}

constexpr int kManyCells = 1000;

__global__ void add_own_indices(int* output) {
  __shared__ int cells[kManyCells];
  const block_accumulator sums(cells, kManyCells);
  for (int i = 0; i < kManyCells; ++i) sums.add(i, i);
  sums.add((std::int64_t{1} << 32) + 1, 1);
  sums.flush(output);
}

TEST(BlockAccumulator, MayHaveMoreCellsThanThreads) {
  const Buffer<int> output{std::vector<int>(kManyCells)};
  launch_ragged(add_own_indices, output.data());
  const std::vector<int> found = output.to_host();
  for (int i = 0; i < kManyCells; ++i) ASSERT_EQ(found[i], i * kRaggedItems);
}

__global__ void sum_in_fixed_point(const float* values, int n, float bound, fixed_sum* totals) {
  __shared__ fixed_sum cells[2];
  const block_accumulator sums(cells, 2, fixed_point(bound));
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sums.add(0, {values[i], 0});
  sums.flush(totals);
}

// The neighbouring cell gets only zeros, and must stay zero unless the bound allows nothing.
fixed_sum sum_of(const std::vector<float>& values, float bound, int blocks = 3,
                 fixed_sum start = {}) {
  const Buffer<float> on_device(values);
  const Buffer<fixed_sum> totals(std::vector<fixed_sum>{start, {}});
  sum_in_fixed_point<<<blocks, 96>>>(on_device.data(), values.size(), bound, totals.data());
  EXPECT_EQ(totals.at(1).bits, bound >= 0 && std::isfinite(bound) ? 0 : 1);
  return totals.at(0);
}

TEST(FixedPoint, GivesTheSameBitsInAnyOrderAndRoundsAsLittleAsItSays) {
  for (const float bound : {1.0F, 0.1F, 3e38F, 1e-25F}) {
    for (const float sign : {1.0F, -1.0F}) {
      std::vector<float> values = fractions<float>(5000, 1, 1);
      for (float& value : values) value = sign * bound * (1 - 1.5F * value * value);
      values.push_back(sign * bound);
      double exact = 0;
      for (const float value : values) exact += value;
      const fixed_sum sum = sum_of(values, bound);
      EXPECT_NEAR(fixed_point(bound).value_of(sum), exact, values.size() * 0x1p-30 * bound);
      std::sort(values.begin(), values.end());
      EXPECT_EQ(sum_of(values, bound, 7).bits, sum.bits);
    }
  }
}

TEST(FixedPoint, RoundsEachValueToTheNearest) {
  for (const float value : {0x1.cp-30F, -0x1.cp-30F})
    EXPECT_NEAR(fixed_point(1).value_of(sum_of({value}, 1)), value, 0x1p-30);
}

TEST(FixedPoint, TakesABoundOfZeroOrATinyOne) {
  EXPECT_EQ(fixed_point(0).value_of(sum_of({0, -0.0F}, 0)), 0);
  EXPECT_EQ(fixed_point(0x1p-120F).value_of(sum_of({0x1p-120F, 0x1p-121F}, 0x1p-120F)), 0x1.8p-120);
}

TEST(FixedPoint, AValueBeyondTheBoundMakesItsSumNan) {
  for (const float value : {std::nextafter(2.0F, 3.0F), -3.0F, INFINITY, NAN}) {
    std::vector<float> values(1000, -1.5F);
    values[17] = values[18] = value;
    const fixed_sum sum = sum_of(values, 2);
    EXPECT_TRUE(sum.overflowed()) << value;
    EXPECT_TRUE(std::isnan(fixed_point(2).value_of(sum)));
    EXPECT_TRUE(sum_of({1, -2}, 2, 3, sum).overflowed()) << "a later launch hid it";
  }
}

TEST(FixedPoint, ABadBoundMakesEverySumNan) {
  for (const float bound : {-1.0F, INFINITY, NAN}) EXPECT_TRUE(sum_of({0}, bound).overflowed());
}

TEST(FixedPoint, ASumThatGrowsTooLargeOverflows) {
  constexpr long long kMost = std::numeric_limits<long long>::max() - 1;
  EXPECT_TRUE(sum_of({1}, 1, 1, {kMost}).overflowed());
  EXPECT_TRUE(sum_of({-1}, 1, 1, {-kMost}).overflowed());
  EXPECT_FALSE(sum_of({-1}, 1, 1, {kMost}).overflowed());
}

// A block would need billions of adds to get here, so the cell's high word is set instead.
__global__ void add_to_a_full_cell(int high_word, fixed_sum* total) {
  __shared__ fixed_sum cell;
  const block_accumulator sums(&cell, 1, fixed_point(1));
  reinterpret_cast<int*>(&cell)[1] = high_word;
  for (int i = 0; i < 8; ++i) sums.add(0, high_word > 0 ? 1 : -1);
  sums.flush(total);
}

TEST(FixedPoint, ASumThatGrowsTooLargeWithinABlockOverflows) {
  for (const int high_word : {1 << 30, -(1 << 30), 1 << 29}) {
    const Buffer<fixed_sum> total(std::vector<fixed_sum>(1));
    add_to_a_full_cell<<<1, 1>>>(high_word, total.data());
    EXPECT_EQ(total.at(0).overflowed(), high_word != 1 << 29);
  }
}

}  // namespace
}  // namespace contend::test
