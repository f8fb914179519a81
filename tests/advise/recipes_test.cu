// The code that `contend advise` prints gives the right answer.
#include "program/advise/recipes.cuh"

#include <gtest/gtest.h>

#include "harness/cuda/launch.cuh"

namespace contend::bench {
namespace {

const std::vector<unsigned> kKeys{2, 0, 2, 2, 4};

TEST(Recipes, CountKeys) {
  const DeviceArray<unsigned> keys(kKeys);
  const DeviceArray<unsigned> counts(5);
  const std::vector<unsigned> expected{1, 0, 3, 0, 1};
  for (const auto kernel : {count_with_atomics<unsigned>, count_by_warp<unsigned>}) {
    counts.clear();
    launch(kernel, {1, 2}, keys.data(), 5, counts.data());
    EXPECT_EQ(counts.to_host(), expected);
  }
  for (const auto call : {count_with_cub<unsigned>, count_with_float_levels<unsigned>,
                          count_with_contend<unsigned>}) {
    counts.poison();
    const Launch counting = with_temp_storage([&](void* temp, size_t& bytes) {
      return call(temp, bytes, keys.data(), 5, counts.data(), 5);
    });
    counting.run();
    EXPECT_EQ(counts.to_host(), expected);
  }
}

TEST(Recipes, AddValues) {
  const DeviceArray<unsigned> keys(kKeys);
  const DeviceArray<float> values(std::vector<float>{1, 2, 4, 8, 16});
  const DeviceArray<float> cells(5);
  cells.clear();
  for (const auto kernel : {add_with_atomics<float>, add_by_warp<float>}) {
    launch(kernel, {1, 32}, keys.data(), values.data(), 5, cells.data());
  }
  const Launch adding = with_temp_storage([&](void* temp, size_t& bytes) {
    return add_with_contend(temp, bytes, keys.data(), values.data(), 5, cells.data(), 5);
  });
  adding.run();
  EXPECT_EQ(cells.to_host(), (std::vector<float>{6, 0, 39, 0, 48}));
}

TEST(Recipes, AddHalvesInPairs) {
  const DeviceArray<unsigned> keys(std::vector<unsigned>{2, 1, 2, 3, 1});
  const DeviceArray<__half> values(std::vector<__half>{1.0F, 2.0F, 4.0F, 8.0F, 16.0F}), cells(4);
  cells.clear();
  launch(add_in_pairs<__half2, __half>, {1, 32}, keys.data(), values.data(), 5, cells.data());
  const std::vector<__half> sums = cells.to_host();
  EXPECT_EQ(std::vector<float>(sums.begin(), sums.end()), (std::vector<float>{0, 18, 5, 8}));
}

TEST(Recipes, TotalBySorting) {
  const DeviceArray<unsigned> keys(kKeys), sorted(5), distinct(3), counts(3);
  const DeviceArray<float> values(std::vector<float>{1, 2, 4, 8, 16}), sorted_values(5), sums(3);
  const DeviceArray<int> runs(1);
  const Launch counting = with_temp_storage([&](void* temp, size_t& bytes) {
    return count_by_sorting(temp, bytes, keys.data(), 5, 3, sorted.data(), distinct.data(),
                            counts.data(), runs.data());
  });
  const Launch adding = with_temp_storage([&](void* temp, size_t& bytes) {
    return add_by_sorting(temp, bytes, keys.data(), values.data(), 5, 3, sorted.data(),
                          sorted_values.data(), distinct.data(), sums.data(), runs.data());
  });
  counting.run();
  adding.run();
  EXPECT_EQ(runs.at(0), 3);
  EXPECT_EQ(distinct.to_host(), (std::vector<unsigned>{0, 2, 4}));
  EXPECT_EQ(counts.to_host(), (std::vector<unsigned>{1, 3, 1}));
  EXPECT_EQ(sums.to_host(), (std::vector<float>{2, 13, 16}));
}

// Five rows of width 2.
const std::vector<float> kRowValues{1, -1, 2, -2, 4, -4, 8, -8, 16, -16};

// Adds the rows three times into `rows` rows: with `atomically`, and with both of Contend's calls.
// Returns six rows, so that a stray write shows.
template <class Value, class Word, class Atomically>
std::vector<float> rows_added_thrice(const std::vector<int>& host_keys, int rows,
                                     Atomically atomically) {
  const DeviceArray<int> keys(host_keys);
  const DeviceArray<Value> values(std::vector<Value>(kRowValues.begin(), kRowValues.end()));
  const DeviceArray<Value> output(12);
  output.clear();
  atomically(keys.data(), reinterpret_cast<const Word*>(values.data()),
             2 * sizeof(Value) / sizeof(Word), reinterpret_cast<Word*>(output.data()));
  for (const auto call : {add_rows_with_contend<int, Value>, add_rows_in_fixed_order<int, Value>}) {
    const Launch adding = with_temp_storage([&](void* temp, size_t& bytes) {
      return call(temp, bytes, keys.data(), values.data(), 5, output.data(), rows, 2);
    });
    adding.run();
  }
  const std::vector<Value> sums = output.to_host();
  return {sums.begin(), sums.end()};
}

TEST(Recipes, AddRows) {
  const auto atomically = []<class Word>(const int* keys, const Word* values, unsigned words,
                                         Word* output) {
    launch(add_rows_with_atomics<Word, int>, {2, 2}, keys, values, 5, words, output);
  };
  const std::vector<int> keys(kKeys.begin(), kKeys.end());
  const std::vector<float> expected{6, -6, 0, 0, 39, -39, 0, 0, 48, -48, 0, 0};
  EXPECT_EQ((rows_added_thrice<float, float>(keys, 5, atomically)), expected);
  EXPECT_EQ((rows_added_thrice<__nv_bfloat16, __nv_bfloat162>(keys, 5, atomically)), expected);
}

// With 4 bins. The arrays have a fifth element, which must stay 0.
const std::vector<int> kPaddedKeys{2, -100, 2, 4, 1};

TEST(Recipes, CountOnlyKeysInsideTheBins) {
  const DeviceArray<int> keys(kPaddedKeys);
  const DeviceArray<unsigned> counts(5);
  const std::vector<unsigned> expected{0, 1, 2, 0, 0};
  for (const auto kernel : {count_valid_with_atomics<int>, count_valid_by_warp<int>}) {
    counts.clear();
    launch(kernel, {1, 2}, keys.data(), 5, counts.data(), 4);
    EXPECT_EQ(counts.to_host(), expected);
  }
  for (const auto call :
       {count_with_cub<int>, count_with_float_levels<int>, count_with_contend<int>}) {
    counts.clear();
    const Launch counting = with_temp_storage([&](void* temp, size_t& bytes) {
      return call(temp, bytes, keys.data(), 5, counts.data(), 4);
    });
    counting.run();
    EXPECT_EQ(counts.to_host(), expected);
  }
}

TEST(Recipes, AddOnlyValuesWhoseKeysAreInsideTheBins) {
  const DeviceArray<int> keys(kPaddedKeys);
  const DeviceArray<float> values(std::vector<float>{1, 2, 4, 8, 16}), cells(5);
  cells.clear();
  for (const auto kernel : {add_valid_with_atomics<int, float>, add_valid_by_warp<int, float>}) {
    launch(kernel, {1, 32}, keys.data(), values.data(), 5, cells.data(), 4);
  }
  const Launch adding = with_temp_storage([&](void* temp, size_t& bytes) {
    return add_valid_with_contend(temp, bytes, keys.data(), values.data(), 5, cells.data(), 4);
  });
  adding.run();
  EXPECT_EQ(cells.to_host(), (std::vector<float>{0, 48, 15, 0, 0}));
}

TEST(Recipes, AddOnlyPairsWhoseKeysAreInsideTheBins) {
  const DeviceArray<int> keys(kPaddedKeys);
  const DeviceArray<__half> values(std::vector<__half>{1.0F, 2.0F, 4.0F, 8.0F, 16.0F}), cells(6);
  cells.clear();
  launch(add_valid_in_pairs<__half2, int, __half>, {1, 32}, keys.data(), values.data(), 5,
         cells.data(), 4);
  const std::vector<__half> sums = cells.to_host();
  EXPECT_EQ(std::vector<float>(sums.begin(), sums.end()), (std::vector<float>{0, 16, 5, 0, 0, 0}));
}

TEST(Recipes, AddOnlyRowsWhoseKeysAreInsideTheOutput) {
  const auto atomically = []<class Word>(const int* keys, const Word* values, unsigned words,
                                         Word* output) {
    launch(add_valid_rows_with_atomics<Word, int>, {2, 2}, keys, values, 5, words, output, 4);
  };
  const std::vector<float> expected{0, 0, 48, -48, 15, -15, 0, 0, 0, 0, 0, 0};
  EXPECT_EQ((rows_added_thrice<float, float>(kPaddedKeys, 4, atomically)), expected);
  EXPECT_EQ((rows_added_thrice<__nv_bfloat16, __nv_bfloat162>(kPaddedKeys, 4, atomically)),
            expected);
}

TEST(Recipes, ReplaceAnIgnoredKeyByOneOutsideTheBins) {
  const DeviceArray<int> keys(kPaddedKeys);
  const DeviceArray<unsigned> replaced(5);
  launch(replace_ignored<int>, {1, 32}, keys.data(), 5, 2, 4, replaced.data());
  EXPECT_EQ(replaced.to_host(), (std::vector<unsigned>{4, 4, 4, 4, 1}));
}

}  // namespace
}  // namespace contend::bench
