#include "contend/scatter_min_max.cuh"

#include <cmath>
#include <limits>

#include "library/buffer.cuh"
#include "library/extremes.cuh"
#include "library/keys.cuh"

namespace contend::test {
namespace {

using u32 = std::uint32_t;

template <class... Args>
cudaError_t scatter(Keep keep, void* temp, std::size_t& bytes, Args... args) {
  return keep == Keep::min ? scatter_min(temp, bytes, args...) : scatter_max(temp, bytes, args...);
}

template <class Key, class Value>
void expect_right(const std::vector<Key>& keys, const std::vector<Value>& values,
                  const std::vector<Value>& before, int key_offset = 0, int value_offset = 0) {
  const Buffer<Key> device_keys(keys, key_offset);
  const Buffer<Value> device_values(values, value_offset);
  for (const Keep keep : {Keep::min, Keep::max}) {
    std::vector<Value> expected = before;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (in_range(keys[i], before.size()))
        expected[keys[i]] = kept(keep, expected[keys[i]], values[i]);
    }
    const Buffer<Value> output(before, value_offset);
    call_with_temp([&](void* temp, std::size_t& bytes) {
      return scatter(keep, temp, bytes, device_keys.data(), device_values.data(), keys.size(),
                     output.data(), output.size());
    });
    EXPECT_TRUE(same(as_bits(output.to_host()), as_bits(expected)))
        << (keep == Keep::min ? "min of " : "max of ") << keys.size() << " items in "
        << before.size() << " cells";
  }
}

template <class Key, class Value>
void expect_right_on_random_inputs() {
  std::mt19937 sizes(sizeof(Key) + sizeof(Value));
  std::mt19937_64 random(1);
  for (unsigned seed = 0; seed < 25; ++seed) {
    SCOPED_TRACE(seed);
    const int64_t cells = seed < 5 ? 100'003 : any_size(sizes, 1 << 18);
    const int64_t n = seed < 5 ? 1'200'001 : any_size(sizes, 1 << 18);
    const auto values = random_values<Value>(n, random);
    expect_right(make_keys<Key>(kShapes[seed % 5], n, cells, seed), values,
                 random_values<Value>(cells, random), seed / 5 % 2 * 3, seed / 10);
  }
}

// Each cell starts as one special value and is sent two more, in every combination.
template <class Key, class Value>
void expect_right_on_special_values() {
  const std::vector<Value> special = special_values<Value>();
  const int count = special.size();
  const int cells = count * count * count;
  std::vector<Value> before(cells);
  for (int cell = 0; cell < cells; ++cell) before[cell] = special[cell % count];
  // The two meet in one thread, in one warp, in one block, or only in the output.
  for (const int apart : {1, 4, 256, cells}) {
    const int n = 2 * apart * detail::ceil_div(cells, apart);
    std::vector<Key> keys(n);
    std::vector<Value> values(n);
    for (int i = 0; i < n; ++i) {
      const int cell = i / (2 * apart) * apart + i % apart;
      keys[i] = cell;
      values[i] = special[cell / (i / apart % 2 == 0 ? count : count * count) % count];
    }
    expect_right(keys, values, before);
  }
}

template <class Key, class Value>
void expect_right_for_types() {
  expect_right_on_special_values<Key, Value>();
  expect_right_on_random_inputs<Key, Value>();
}

TEST(ScatterMinMax, TakesInts) { expect_right_for_types<int, int>(); }
TEST(ScatterMinMax, TakesUnsignedInts) { expect_right_for_types<std::int16_t, u32>(); }
TEST(ScatterMinMax, Takes64BitInts) { expect_right_for_types<int, int64_t>(); }
TEST(ScatterMinMax, TakesUnsigned64BitInts) { expect_right_for_types<std::uint8_t, u64>(); }
TEST(ScatterMinMax, TakesFloats) { expect_right_for_types<int64_t, float>(); }
TEST(ScatterMinMax, TakesDoubles) { expect_right_for_types<u64, double>(); }
TEST(ScatterMinMax, TakesHalves) { expect_right_for_types<int, __half>(); }
TEST(ScatterMinMax, TakesBfloats) { expect_right_for_types<u32, __nv_bfloat16>(); }

// Every item improves its cell, for one of the two calls. The hot cells turn hot late, so that some
// blocks have no slot for them.
template <class Value>
void expect_right_on_monotonic_values() {
  constexpr int n = 2'000'003;
  constexpr int kCells = 50'000;
  for (const int hot : {1, 3}) {
    std::vector<int> keys = make_keys<int>(Shape::uniform, n, kCells - hot, 2);
    for (int i = n / 2 + 1000; i < n; ++i) keys[i] = kCells - 1 - i % hot;
    for (const float slope : {0.03125F, -0.03125F}) {
      std::vector<Value> values(n);
      for (int i = 0; i < n; ++i)
        values[i] = Value((i - n / 2) * slope * (sizeof(Value) > 2 ? 32 : 1));
      expect_right(keys, values, std::vector<Value>(kCells, Value(0.0F)));
    }
  }
}

TEST(ScatterMinMax, HotCellsTakeAscendingAndDescendingValues) {
  expect_right_on_monotonic_values<int>();
  expect_right_on_monotonic_values<int64_t>();
  expect_right_on_monotonic_values<__half>();
}

TEST(ScatterMinMax, OneNanSurvivesAllOtherValuesOfAHotCell) {
  constexpr int n = 500'000;
  std::mt19937_64 random(3);
  std::vector<int64_t> keys = make_keys<int64_t>(Shape::uniform, n, 5, 3);
  std::vector<float> values = random_values<float>(n, random);
  keys[1000] = 0;
  values[1000] = NAN;
  keys[n / 2] = 1;
  values[n / 2] = -NAN;
  expect_right(keys, values, {0, 0, NAN, -NAN, 0});
  expect_right(keys, values, {0, 0, INFINITY, -INFINITY, 0});
}

// So many items that one pass looks for a NaN, and no item reads its cell unless there is one.
TEST(ScatterMinMax, ALoneNanAnywhereInTheOutputSurvives) {
  constexpr int kCells = 200'003;
  std::mt19937_64 random(5);
  const auto keys = sweeping_keys<int>(4 * kCells, kCells, 1);
  const auto values = random_values<float>(keys.size(), random);
  for (const int at : {0, 3, 77'777, kCells - 1}) {
    auto before = random_values<float>(kCells, random);
    before[at] = at % 2 == 0 ? NAN : -NAN;
    expect_right(keys, values, before, 1, 1);
  }
}

TEST(ScatterMinMax, OneByteOfStorageIsEnough) {
  constexpr int n = 1'000'000;
  const Buffer<int> keys(sweeping_keys<int>(n, 2, 1));
  const Buffer<float> values(std::vector<float>(n, 3)), output(std::vector<float>{-NAN, 1});
  const Buffer<char> temp(1);
  std::size_t bytes = 1;
  ok(scatter_max(temp.data(), bytes, keys.data(), values.data(), n, output.data(), 2));
  EXPECT_EQ(as_bits(output.to_host()), as_bits<float>({-NAN, 3}));
}

TEST(ScatterMinMax, CallsOnTwoStreamsShareAnOutputAndAGraphReplaysOne) {
  constexpr int n = 400'000;
  constexpr int kCells = 10'001;
  std::mt19937_64 random(4);
  const auto keys = make_keys<int>(Shape::uniform, 2 * n, kCells, 4);
  const auto values = random_values<__half>(2 * n, random);
  std::vector<__half> expected(kCells, __half(-INFINITY));
  const Buffer<__half> output(expected);
  for (int i = 0; i < 2 * n; ++i) expected[keys[i]] = kept(Keep::max, expected[keys[i]], values[i]);

  const Buffer<int> device_keys(keys);
  const Buffer<__half> device_values(values);
  const Buffer<char> temp(2);
  const Stream streams[2];
  const auto call = [&](int half) {
    std::size_t bytes = 1;
    ok(scatter_max(temp.data() + half, bytes, device_keys.data() + half * n,
                   device_values.data() + half * n, n, output.data(), kCells, streams[half]));
  };
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  ok(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
  call(0);
  ok(cudaStreamEndCapture(streams[0], &graph));
  ok(cudaGraphInstantiateWithFlags(&replay, graph, 0));
  ok(cudaGraphLaunch(replay, streams[0]));
  call(1);
  EXPECT_TRUE(same(as_bits(output.to_host()), as_bits(expected)));
  ok(cudaGraphExecDestroy(replay));
  ok(cudaGraphDestroy(graph));
}

TEST(HugeScatterMinMax, ReachesItemsPast2ToThe31) {
  constexpr int64_t n = (int64_t{1} << 31) + 5;
  if (!gpu_has_free(2 * n * sizeof(int))) GTEST_SKIP() << "too little GPU memory";
  const Buffer<int> items(n);  // both the keys and the values
  items.clear();
  const int last[] = {1, 3};
  ok(cudaMemcpy(items.data() + n - 2, last, sizeof(last), cudaMemcpyHostToDevice));
  const Buffer<int> output(std::vector<int>(4, -1));
  call_with_temp([&](void* temp, std::size_t& bytes) {
    return scatter_max(temp, bytes, items.data(), items.data(), n, output.data(), 4);
  });
  EXPECT_EQ(output.to_host(), (std::vector<int>{0, 1, -1, 3}));
}

TEST(ScatterMinMax, BadArgumentsAreErrorsAndNoItemsAreNot) {
  int words[5] = {};  // no call here gets as far as a launch
  int* const some = words;
  int* const cells = words + 1;
  int* const none = nullptr;
  for (const Keep keep : {Keep::min, Keep::max}) {
    std::size_t bytes = 1;
    EXPECT_EQ(scatter(keep, some, bytes, none, none, 0, none, 4), cudaSuccess);
    EXPECT_EQ(scatter(keep, some, bytes, some, some, -1, cells, 4), cudaErrorInvalidValue);
    EXPECT_EQ(scatter(keep, some, bytes, some, some, 1, cells, 0), cudaErrorInvalidValue);
    EXPECT_EQ(scatter(keep, some, bytes, some, some, 1, cells, (int64_t{1} << 31) + 1),
              cudaErrorInvalidValue);
    EXPECT_EQ(scatter(keep, some, bytes, none, some, 1, cells, 4), cudaErrorInvalidValue);
    EXPECT_EQ(scatter(keep, some, bytes, some, none, 1, cells, 4), cudaErrorInvalidValue);
    EXPECT_EQ(scatter(keep, some, bytes, some, some, 1, none, 4), cudaErrorInvalidValue);
    EXPECT_EQ(scatter(keep, some, bytes, some, cells, 1, cells, 4), cudaErrorInvalidValue);
    bytes = 0;
    EXPECT_EQ(scatter(keep, some, bytes, some, some, 1, cells, 4), cudaErrorInvalidValue);
  }
}

}  // namespace
}  // namespace contend::test
