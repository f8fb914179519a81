// Rows that are gathered or weighted, and their minimum, maximum and mean.
#include <numeric>

#include "library/extremes.cuh"
#include "library/keys.cuh"
#include "library/row_engines.cuh"
#include "library/values.cuh"

namespace contend::test {
namespace {

struct Sizes {
  // Even seeds give rows of whole 16-byte vectors.
  explicit Sizes(unsigned seed) : random(seed) {
    std::mt19937 sizes(seed);
    width = seed % 2 == 0 ? 8 * any_size(sizes, 80) : any_size(sizes, 400);
    n = seed % 3 == 0 ? any_size(sizes, 4000) : 4500 + any_size(sizes, (1 << 20) / width);
    rows = any_size(sizes, (1 << 19) / width);
    keys = make_keys<int64_t>(kShapes[seed % 5], n, rows, seed);
    if (seed % 4 == 1) std::sort(keys.begin(), keys.end());
  }

  void lengthen(int64_t elements) {
    n = elements / width;
    keys = make_keys<int64_t>(Shape::uniform, n, rows, 1);
  }

  // Whole numbers from -3 to 3.
  template <class Value>
  std::vector<Value> small(int64_t count) {
    std::vector<Value> values(count);
    for (Value& value : values) value = Value(static_cast<int>(random() % 7) - 3);
    return values;
  }

  std::mt19937_64 random;
  int64_t width, n, rows;
  std::vector<int64_t> keys;
};

template <class Value, bool kGathers, bool kWeighs>
void expect_exact_indirect_sums() {
  for (unsigned seed = 0; seed < 24; ++seed) {
    Sizes job(seed);
    const int64_t sources = kGathers ? 1 + job.random() % 3000 : job.n;
    const auto values = job.small<Value>(sources * job.width);
    const auto weights = job.small<Value>(job.n);
    const auto indices =
        make_keys<int>(seed % 2 ? Shape::stray : Shape::uniform, job.n, sources, seed + 1);
    std::vector<double> expected(job.rows * job.width, 1);
    for (int64_t i = 0; i < job.n; ++i) {
      const int64_t from = kGathers ? indices[i] : i;
      if (!in_range(job.keys[i], job.rows) || !in_range(from, sources)) continue;
      for (int64_t j = 0; j < job.width; ++j) {
        expected[job.keys[i] * job.width + j] +=
            (kWeighs ? double(weights[i]) : 1) * double(values[from * job.width + j]);
      }
    }
    for (double& sum : expected) sum = double(Value(sum));

    const Buffer<int64_t> keys(job.keys);
    const Buffer<int> device_indices(indices);
    const Buffer<Value> device_values(values), device_weights(weights);
    const auto input = [&] {
      const auto rows = gathered(device_values.data(), sources, device_indices.data());
      if constexpr (!kWeighs) {
        return rows;
      } else if constexpr (kGathers) {
        return weighted(rows, device_weights.data());
      } else {
        return weighted(device_values.data(), device_weights.data());
      }
    }();
    for (const bool is_public : {true, false}) {
      const Buffer<Value> output(std::vector<Value>(expected.size(), Value(1)));
      call_with_temp([&](void* temp, std::size_t& bytes) {
        if (is_public)
          return scatter_add_rows(temp, bytes, keys.data(), input, job.n, output.data(), job.rows,
                                  job.width);
        return reduce_rows_by(kRowChoices[seed % std::size(kRowChoices)], temp, bytes, keys.data(),
                              input, job.n, detail::AddTo<Value>{output.data()}, job.rows,
                              job.width);
      });
      EXPECT_TRUE(same(as_doubles(output.to_host()), expected)) << "seed " << seed;
    }
  }
}

TEST(IndirectRows, GathersFloats) { expect_exact_indirect_sums<float, true, false>(); }
TEST(IndirectRows, GathersAndWeighsFloats) { expect_exact_indirect_sums<float, true, true>(); }
TEST(IndirectRows, WeighsInts) { expect_exact_indirect_sums<int, false, true>(); }
TEST(IndirectRows, GathersAndWeighsBfloats) {
  expect_exact_indirect_sums<__nv_bfloat16, true, true>();
}

TEST(IndirectRows, AnIgnoredRowsInfiniteWeightChangesNothing) {
  const Buffer<int64_t> keys(std::vector<int64_t>{0, 0});
  const Buffer<int> indices(std::vector<int>{1, 0});
  const Buffer<float> values(std::vector<float>{3}), weights(std::vector<float>{INFINITY, 2});
  const Buffer<float> output(std::vector<float>{1});
  call_with_temp([&](void* temp, std::size_t& bytes) {
    return scatter_add_rows(temp, bytes, keys.data(),
                            weighted(gathered(values.data(), 1, indices.data()), weights.data()), 2,
                            output.data(), 1, 1);
  });
  EXPECT_EQ(output.at(0), 7);
}

template <class Value, Keep kKeep>
void expect_extremes() {
  for (unsigned seed = 0; seed < 21; ++seed) {
    Sizes job(seed);
    if (seed >= 18) job.lengthen(5'000'000);
    auto values = random_values<Value>(job.n * job.width, job.random);
    auto before = random_values<Value>(job.rows * job.width, job.random);
    for (const Value special : special_values<Value>()) {
      values[job.random() % values.size()] = special;
      if (seed % 5 < 3) before[job.random() % before.size()] = special;
    }
    auto expected = before;
    for (int64_t i = 0; i < job.n; ++i) {
      for (int64_t j = 0; in_range(job.keys[i], job.rows) && j < job.width; ++j) {
        Value& cell = expected[job.keys[i] * job.width + j];
        cell = kept(kKeep, cell, values[i * job.width + j]);
      }
    }
    const Buffer<int64_t> keys(job.keys);
    const Buffer<Value> device_values(values);
    for (const bool is_public : {true, false}) {
      const Buffer<Value> output(before);
      call_with_temp([&](void* temp, std::size_t& bytes) {
        if (!is_public) {
          return reduce_rows_by(kRowChoices[seed % std::size(kRowChoices)], temp, bytes,
                                keys.data(), device_values.data(), job.n,
                                detail::KeepIn<Value, kKeep>{output.data()}, job.rows, job.width);
        }
        if constexpr (kKeep == Keep::min) {
          return scatter_min_rows(temp, bytes, keys.data(), device_values.data(), job.n,
                                  output.data(), job.rows, job.width);
        } else {
          return scatter_max_rows(temp, bytes, keys.data(), device_values.data(), job.n,
                                  output.data(), job.rows, job.width);
        }
      });
      EXPECT_TRUE(same(as_bits(output.to_host()), as_bits(expected))) << "seed " << seed;
    }
  }
}

TEST(ExtremeRows, KeepsTheGreatestFloats) { expect_extremes<float, Keep::max>(); }
TEST(ExtremeRows, KeepsTheLeast64BitInts) { expect_extremes<int64_t, Keep::min>(); }
TEST(ExtremeRows, KeepsTheLeastHalves) { expect_extremes<__half, Keep::min>(); }

template <class Value>
void expect_means() {
  for (unsigned seed = 0; seed < 12; ++seed) {
    Sizes job(seed);
    const int64_t stride = job.width + seed % 3 * 8;
    const bool includes = seed / 2 % 2 == 0;
    const auto values = job.small<Value>(job.n * job.width);
    const auto before = job.small<Value>(job.rows * stride);
    std::vector<double> sums(job.rows * job.width), counts(job.rows);
    for (int64_t i = 0; i < job.n; ++i) {
      if (!in_range(job.keys[i], job.rows)) continue;
      ++counts[job.keys[i]];
      for (int64_t j = 0; j < job.width; ++j)
        sums[job.keys[i] * job.width + j] += double(values[i * job.width + j]);
    }
    std::vector<double> expected = as_doubles(before);
    for (int64_t row = 0; row < job.rows; ++row) {
      for (int64_t j = 0; counts[row] > 0 && j < job.width; ++j) {
        double& cell = expected[row * stride + j];
        cell = (sums[row * job.width + j] + includes * cell) / (counts[row] + includes);
        cell =
            std::is_integral_v<Value> ? std::floor(cell) : double(Value(static_cast<float>(cell)));
      }
    }
    const Buffer<int64_t> keys(job.keys);
    const Buffer<Value> device_values(values), output(before);
    call_with_temp([&](void* temp, std::size_t& bytes) {
      return scatter_mean_rows(temp, bytes, keys.data(), device_values.data(), job.n, output.data(),
                               job.rows, {job.width, job.width, stride},
                               includes ? old_row::included : old_row::excluded);
    });
    EXPECT_TRUE(same(as_doubles(output.to_host()), expected)) << "seed " << seed;
  }
}

TEST(MeanRows, RoundsFloatsOnce) { expect_means<float>(); }
TEST(MeanRows, RoundsBfloatsOnce) { expect_means<__nv_bfloat16>(); }
TEST(MeanRows, RoundsIntsDown) { expect_means<int>(); }

}  // namespace
}  // namespace contend::test
