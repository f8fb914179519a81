#include "contend/select.cuh"

#include <cstring>

#include "library/buffer.cuh"
#include "library/keys.cuh"

namespace contend::test {
namespace {

using std::int64_t;

// An item of any size, which compares by its bytes.
template <int kBytes>
struct Record {
  std::uint8_t bytes[kBytes];

  bool operator==(const Record& other) const { return std::memcmp(this, &other, kBytes) == 0; }
  bool operator<(const Record& other) const { return std::memcmp(this, &other, kBytes) < 0; }
};

// Says yes with `truth`, which need not be 1.
struct FirstByteBelow {
  int limit;
  std::uint8_t truth = 1;

  template <class T>
  __host__ __device__ std::uint8_t operator()(const T& item) const {
    return *reinterpret_cast<const std::uint8_t*>(&item) < limit ? truth : 0;
  }
};

template <order kOrder, class T>
std::vector<T> on_gpu(const Buffer<T>& input, FirstByteBelow keep, int64_t room, int offset) {
  const Buffer<T> output(room, offset);  // not an item more than is kept
  const Buffer<int64_t> count(1);
  const std::size_t temp_bytes = call_with_temp([&](void* temp, std::size_t& bytes) {
    return select_if<kOrder>(temp, bytes, input.data(), input.size(), output.data(), count.data(),
                             keep);
  });
  EXPECT_LE(temp_bytes, std::max<std::size_t>(1, input.bytes()));
  EXPECT_EQ(count.at(0), room);
  return output.to_host();
}

template <class T>
void expect_right(int64_t n, FirstByteBelow keep, int offset, unsigned seed) {
  SCOPED_TRACE(testing::Message() << n << " items, offset " << offset << ", seed " << seed);
  const auto bytes =
      make_keys<std::uint8_t>(seed % 2 ? Shape::runs : Shape::uniform, n * sizeof(T), 256, seed);
  std::vector<T> items(n);
  std::copy(bytes.begin(), bytes.end(), reinterpret_cast<std::uint8_t*>(items.data()));
  std::vector<T> expected;
  std::copy_if(items.begin(), items.end(), std::back_inserter(expected), keep);

  const Buffer<T> input(items, offset);
  EXPECT_TRUE(same(on_gpu<order::stable>(input, keep, expected.size(), seed % 5), expected));
  auto unordered = on_gpu<order::any>(input, keep, expected.size(), seed % 5);
  std::sort(unordered.begin(), unordered.end());
  std::sort(expected.begin(), expected.end());
  EXPECT_TRUE(same(unordered, expected));
}

template <class T>
void expect_right_on_random_inputs() {
  std::mt19937 random(sizeof(T));
  for (unsigned seed = 0; seed < 30; ++seed) {
    const int limits[] = {0, 1, 26, 128, 256};
    const int64_t n =
        seed == 1 ? (48 << 20) / std::max<int>(sizeof(T), 4) : any_size(random, 1 << 18);
    expect_right<T>(n, {limits[seed % 5]}, random() % 8, seed);
  }
}

TEST(Select, MatchesTheCpuOnBytes) { expect_right_on_random_inputs<std::uint8_t>(); }
TEST(Select, MatchesTheCpuOn32Bits) { expect_right_on_random_inputs<std::uint32_t>(); }
TEST(Select, MatchesTheCpuOn64Bits) { expect_right_on_random_inputs<int64_t>(); }
TEST(Select, MatchesTheCpuOnOddSizedItems) { expect_right_on_random_inputs<Record<3>>(); }
TEST(Select, MatchesTheCpuOnLargeItems) { expect_right_on_random_inputs<Record<40>>(); }

TEST(Select, TakesSizesAroundATileAtAnyAlignment) {
  for (const int64_t n : {0, 1, 3, 4095, 4096, 8191, 8192, 8193, 16'384, 16'385, 32'768}) {
    for (int offset = 0; offset < 4; ++offset) expect_right<std::uint32_t>(n, {200}, offset, 0);
  }
}

TEST(Select, APredicateMayReturn2Or255) {
  expect_right<std::uint32_t>(50'000, {100, 2}, 0, 0);
  expect_right<std::uint32_t>(50'000, {100, 255}, 0, 0);
}

template <order kOrder>
void expect_keeps_past_2_to_the_31() {
  constexpr int64_t n = (int64_t{1} << 31) + 5;
  if (!gpu_has_free(3 * n)) GTEST_SKIP() << "too little GPU memory";
  const Buffer<std::uint8_t> input(n);
  const Buffer<std::uint8_t> output(n - 1);
  const Buffer<int64_t> count(1);
  input.clear();
  const std::uint8_t last[] = {1, 200, 2};
  ok(cudaMemcpy(input.data() + n - 3, last, 3, cudaMemcpyHostToDevice));
  call_with_temp([&](void* temp, std::size_t& bytes) {
    return select_if<kOrder>(temp, bytes, input.data(), n, output.data(), count.data(),
                             FirstByteBelow{9});
  });
  EXPECT_EQ(count.at(0), n - 1);
  const auto end = output.to_host(n - 4, 3);
  EXPECT_LE(*std::max_element(end.begin(), end.end()), 2) << "the end was not written";
  if (kOrder == order::stable) {
    EXPECT_EQ(end, (std::vector<std::uint8_t>{0, 1, 2}));
  }
}

TEST(HugeSelect, InOrder) { expect_keeps_past_2_to_the_31<order::stable>(); }
TEST(HugeSelect, InAnyOrder) { expect_keeps_past_2_to_the_31<order::any>(); }

}  // namespace
}  // namespace contend::test
