#include "contend/inputs.cuh"

#include <thrust/iterator/counting_iterator.h>

#include "contend/histogram.cuh"
#include "contend/scatter.cuh"
#include "contend/scatter_min_max.cuh"
#include "library/buffer.cuh"
#include "library/keys.cuh"

namespace contend::test {
namespace {

using std::int64_t;

// Stored keys are one more than their bins, so the zero of an unused register is no real item.
struct OneLess {
  int* misuses;

  __device__ int operator()(int stored) const {
    if (stored <= 0 || stored == 0x5A5A5A5A) atomicAdd(misuses, 1);
    return stored - 1;
  }
};

struct SmallValue {
  __host__ __device__ float operator()(int64_t i) const { return static_cast<float>(i % 5 - 2); }
};

// One for each engine.
constexpr std::pair<int, int> kSizes[] = {
    {1001, 50},           {100'003, 5000},      {1'000'003, 100'001}, {300'001, 700'001},
    {2'000'003, 200'001}, {2'000'003, 900'001}, {8'400'001, 900'001}};

TEST(ComputedInputs, EveryEngineMapsRealItemsOnly) {
  const Buffer<int> misuses(std::vector<int>{0});
  for (const auto& [n, cells] : kSizes) {
    const auto bins = make_keys<int>(Shape::uniform, n, cells + 9, 1);
    std::vector<int> stored(n), counts(cells);
    std::vector<float> sums(cells), greatest(cells, -9);
    for (int i = 0; i < n; ++i) {
      stored[i] = bins[i] + 1;
      if (bins[i] >= cells) continue;
      ++counts[bins[i]];
      sums[bins[i]] += SmallValue{}(i);
      greatest[bins[i]] = std::max(greatest[bins[i]], SmallValue{}(i));
    }
    const Buffer<int> on_device(stored, 1);
    const auto keys = mapped<int>(on_device.data(), OneLess{misuses.data()});
    const auto values = computed<float>(SmallValue{});
    const auto result = [cells = cells](auto before, auto call) {
      const Buffer<decltype(before)> output(std::vector(cells, before));
      call_with_temp(
          [&](void* temp, std::size_t& bytes) { return call(temp, bytes, output.data()); });
      return output.to_host();
    };
    const int64_t items = n, size = cells;
    EXPECT_TRUE(same(
        result(7, [&](void* temp, std::size_t& bytes,
                      int* output) { return histogram(temp, bytes, keys, items, output, size); }),
        counts))
        << n;
    EXPECT_TRUE(same(result(0.0F,
                            [&](void* temp, std::size_t& bytes, float* output) {
                              return scatter_add(temp, bytes, keys, values, items, output, size);
                            }),
                     sums))
        << n;
    EXPECT_TRUE(same(result(0.0F,
                            [&](void* temp, std::size_t& bytes, float* output) {
                              return scatter_add<summation::deterministic>(
                                  temp, bytes, keys, values, items, output, size);
                            }),
                     sums))
        << n;
    EXPECT_TRUE(same(result(-9.0F,
                            [&](void* temp, std::size_t& bytes, float* output) {
                              return scatter_max(temp, bytes, keys, values, items, output, size);
                            }),
                     greatest))
        << n;
    EXPECT_EQ(misuses.at(0), 0) << n;
  }
}

struct Doubled {
  __device__ double operator()(float value) const { return 2 * value; }
};

// The keys are in order, and the values are too wide to go through the sort.
TEST(ComputedInputs, TakesThrustsIteratorsAndMappedValues) {
  const Buffer<float> values(std::vector<float>{1, 2, 3, 4});
  const Buffer<double> output(std::vector<double>(5, 10));
  call_with_temp([&](void* temp, std::size_t& bytes) {
    return scatter_add<summation::deterministic>(temp, bytes, thrust::counting_iterator<int>(2),
                                                 mapped<double>(values.data(), Doubled{}), 4,
                                                 output.data(), 5);
  });
  EXPECT_EQ(output.to_host(), (std::vector<double>{10, 10, 12, 14, 16}));
}

TEST(ComputedInputs, AMappedArrayIsCheckedLikeAnyOther) {
  const Buffer<int> array(8);
  const Buffer<char> temp(1);
  std::size_t bytes = 1;
  for (const int* stored : {static_cast<int*>(nullptr), array.data() + 3}) {
    EXPECT_EQ(histogram(temp.data(), bytes, mapped<int>(stored, OneLess{}), 4, array.data(), 4),
              cudaErrorInvalidValue);
  }
}

TEST(WeightedHistogram, OverwritesEachBinWithTheSumOfItsWeights) {
  for (const int n : {0, 1000, 2'000'003}) {
    std::vector<float> samples(n), weights(n), expected(8);
    for (int i = 0; i < n; ++i) {
      // Eighths from -0.125 to 1.125, which lie on the edges, and NaN.
      const int eighths = i * 7 % 12 - 1;
      samples[i] = eighths == 10 ? NAN : eighths / 8.0F;
      weights[i] = SmallValue{}(i) + 1;
      if (eighths >= 0 && eighths < 8) expected[eighths] += weights[i];
    }
    const Buffer<float> device_samples(samples), device_weights(weights, 1), sums(8);
    call_with_temp([&](void* temp, std::size_t& bytes) {
      return weighted_histogram(temp, bytes, device_samples.data(), device_weights.data(), n,
                                sums.data(), even_bins{8, 0, 1});
    });
    EXPECT_EQ(sums.to_host(), expected);
  }
}

}  // namespace
}  // namespace contend::test
