#include "contend/scatter_rows.cuh"

#include <cstring>
#include <numeric>

#include "library/buffer.cuh"
#include "library/keys.cuh"
#include "library/row_engines.cuh"
#include "library/values.cuh"

namespace contend::test {
namespace {

using std::int64_t;
constexpr auto kAny = summation::any_order;
constexpr auto kSame = summation::deterministic;

__global__ void read_sorted(detail::SortedKeys<int64_t> sorted, unsigned n, uint2* entries) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) entries[i] = {sorted.read()[i].key, sorted.read()[i].index};
}

void expect_sorted_stably(const std::vector<int64_t>& keys, int64_t bins) {
  const auto n = static_cast<unsigned>(keys.size());
  std::vector<std::uint64_t> expected;
  for (unsigned i = 0; i < n; ++i) {
    if (in_range(keys[i], bins)) expected.push_back(keys[i] << 32 | i);
  }
  std::sort(expected.begin(), expected.end());
  expected.resize(n, std::uint64_t{detail::kNoKey} << 32);

  const Buffer<int64_t> given(keys);
  const Buffer<uint2> entries(n);
  call_with_temp([&](void* temp, std::size_t& bytes) {
    detail::Device device;
    ok(current_device(device));
    detail::KeySort sort(n, bins, device);
    detail::Storage storage(temp, bytes);
    sort.place_in(storage);
    return storage.then([&] {
      const detail::KeyIsBin rule{static_cast<unsigned>(bins)};
      ok(sort.run(detail::source_of(given.data(), rule, detail::OwnIndices{}, n), nullptr,
                  nullptr));
      read_sorted<<<n / 256 + 1, 256>>>(sort.sorted(given.data()), n, entries.data());
      return cudaGetLastError();
    });
  });
  std::vector<std::uint64_t> found;
  for (const uint2 entry : entries.to_host())
    found.push_back(std::uint64_t{entry.x} << 32 | entry.y);
  EXPECT_TRUE(same(found, expected)) << n << " keys, " << bins << " bins";
}

TEST(KeySort, IsStableAndLeavesOutKeysWithNoBin) {
  std::mt19937 random(1);
  for (unsigned seed = 0; seed < 40; ++seed) {
    const int64_t bins = seed == 0 ? detail::kMostBins : any_size(random, detail::kMostBins);
    const int64_t n = seed < 5 ? 1'200'007 : any_size(random, 1 << 18);
    expect_sorted_stably(make_keys<int64_t>(kShapes[seed % 5], n, bins, seed), bins);
  }
  expect_sorted_stably(std::vector<int64_t>(5000, -100), 1000);
}

TEST(KeySort, NoticesOneKeyOutOfOrderAnywhere) {
  std::vector<int64_t> ascending(8192);
  std::iota(ascending.begin(), ascending.end(), 0);
  expect_sorted_stably(ascending, 8000);                       // in order, and the last have no bin
  for (const int at : {1, 32, 512, 2047, 2048, 4096, 8191}) {  // a block takes 2,048
    auto keys = ascending;
    std::swap(keys[at - 1], keys[at]);
    expect_sorted_stably(keys, 8192);
  }
}

// What lies between the rows is part of the arrays, and must stay as it is.
template <class Value>
struct Job {
  std::vector<int64_t> keys;
  int64_t rows;
  row_layout layout;
  std::vector<Value> values{};

  int64_t value_count() const { return (keys.size() - 1) * layout.value_stride + layout.width; }
  std::vector<Value> before() const {
    return std::vector<Value>((rows - 1) * layout.output_stride + layout.width, Value(1));
  }

  std::vector<double> on_cpu() const {
    std::vector<double> sums = as_doubles(before());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      for (int64_t j = 0; in_range(keys[i], rows) && j < layout.width; ++j) {
        sums[keys[i] * layout.output_stride + j] +=
            static_cast<double>(values[i * layout.value_stride + j]);
      }
    }
    return sums;
  }

  template <summation kOrder>
  std::vector<double> on_gpu(int value_offset = 0, int output_offset = 0,
                             const detail::Choice* choice = nullptr) const {
    const Buffer<int64_t> device_keys(keys);
    const Buffer<Value> device_values(values, value_offset);
    const Buffer<Value> output(before(), output_offset);
    call_with_temp([&](void* temp, std::size_t& bytes) {
      if (choice != nullptr) {
        return reduce_rows_by(*choice, temp, bytes, device_keys.data(), device_values.data(),
                              keys.size(), detail::AddTo<Value>{output.data()}, rows, layout);
      }
      return scatter_add_rows<kOrder>(temp, bytes, device_keys.data(), device_values.data(),
                                      keys.size(), output.data(), rows, layout);
    });
    return as_doubles(output.to_host());
  }
};

// Even seeds give rows of whole 16-byte vectors.
template <class Value>
Job<Value> any_job(unsigned seed) {
  std::mt19937 random(seed);
  const int64_t unit = seed % 2 == 0 ? 16 / sizeof(Value) : 1;
  const int64_t width = any_size(random, 3000 / unit) * unit;
  const int64_t n = any_size(random, (1 << 21) / width);
  const int64_t rows = any_size(random, (1 << 20) / width);
  const int64_t value_stride = seed % 7 == 0 ? 0 : width + random() % 3 * unit;
  Job<Value> job{make_keys<int64_t>(kShapes[seed % 5], n, rows, seed),
                 rows,
                 {width, value_stride, width + static_cast<int64_t>(random() % 3) * unit}};
  if (seed % 9 == 0) std::sort(job.keys.begin(), job.keys.end());
  return job;
}

template <class Value>
void expect_exact_sums() {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Job<Value> job = any_job<Value>(seed);
    std::mt19937 random(seed);
    job.values.resize(job.value_count());
    for (Value& value : job.values) value = Value(static_cast<int>(random() % 7) - 3);
    const auto expected = job.on_cpu();
    EXPECT_TRUE(same(job.template on_gpu<kAny>(seed % 6 / 4, seed % 8 / 6), expected))
        << "seed " << seed;
    const detail::Choice choice = kRowChoices[seed / 2 % std::size(kRowChoices)];
    EXPECT_TRUE(same(job.template on_gpu<kAny>(0, 0, &choice), expected)) << "seed " << seed;
  }
}

TEST(Rows, AddsFloats) { expect_exact_sums<float>(); }
TEST(Rows, AddsDoubles) { expect_exact_sums<double>(); }
TEST(Rows, AddsInts) { expect_exact_sums<int>(); }

// A tile merges such runs where they are, although a key comes in several and some have no row.
TEST(Rows, AddsShortRunsOfKeysThatComeBack) {
  const detail::Choice tiles{detail::Engine::tiles};
  std::mt19937 random(1);
  for (const int64_t width : {3, 4, 52, 301, 360}) {
    for (const int64_t n : {600, 30'001}) {
      Job<float> job{{}, n, width};
      while (static_cast<int64_t>(job.keys.size()) < n) {
        const int64_t key = random() % 8 == 0 ? -1 : static_cast<int64_t>(random() % n);
        for (const int64_t run : {key, static_cast<int64_t>(random() % n), key})
          job.keys.insert(job.keys.end(), 1 + random() % 7, run);
      }
      job.values.resize(job.value_count());
      for (float& value : job.values) value = static_cast<int>(random() % 7) - 3;
      EXPECT_TRUE(same(job.on_gpu<kAny>(0, 0, &tiles), job.on_cpu())) << n << " x " << width;
    }
  }
}

template <class Value>
void expect_close_and_repeatable(double epsilon) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Job<Value> job = any_job<Value>(seed);
    job.values = fractions<Value>(job.value_count(), 1.0 / 64, seed);
    const auto first = job.template on_gpu<kSame>();
    EXPECT_LE(worst_relative_error(first, job.on_cpu()), epsilon + 1e-5) << "seed " << seed;
    EXPECT_TRUE(same(job.template on_gpu<kSame>(1, 3), first)) << "seed " << seed;
  }
}

TEST(DeterministicRows, FloatsHaveTheSameBitsAtAnyAlignment) {
  expect_close_and_repeatable<float>(0);
}
TEST(DeterministicRows, HalvesAreRoundedOnce) { expect_close_and_repeatable<__half>(0x1p-11); }

TEST(Rows, AHotRowOfBfloatsIsRoundedOnce) {
  for (const int64_t n : {1000, 300'000}) {
    Job<__nv_bfloat16> job{make_keys<int64_t>(Shape::skewed, n, 500, 1), 500, 24};
    job.values = fractions<__nv_bfloat16>(job.value_count(), 1, 1);
    EXPECT_LE(worst_relative_error(job.on_gpu<kAny>(), job.on_cpu()), 0x1p-8 + 1e-5);
  }
}

// Width 8 takes 16-byte atomics unless it is misaligned.
template <class Value>
void expect_exact_narrow_sums() {
  unsigned seed = 0;
  const std::pair<int, int> sizes[] = {{9000, 1}, {20'000, 5}, {9000, 8}, {900'000, 8}};
  for (const auto& [rows, width] : sizes) {
    for (const Shape shape : {Shape::uniform, Shape::stray, Shape::skewed, Shape::uniform}) {
      const int64_t gap = seed / 3 % 2 * 4;
      Job<Value> job{
          make_keys<int64_t>(shape, sizeof(Value) == 2 ? 1'050'001 : rows + 20'001, rows, seed),
          rows,
          {width, width + gap, width + gap}};
      std::mt19937 random(seed);
      job.values.resize(job.value_count());
      for (Value& value : job.values) value = Value(static_cast<int>(random() % 3) - 1);
      const int offset = seed % 4 / 3;
      const auto expected = job.on_cpu();
      EXPECT_TRUE(same(job.template on_gpu<kAny>(offset, offset), expected)) << "seed " << seed;
      const detail::Choice choice = kRowChoices[seed % std::size(kRowChoices)];
      EXPECT_TRUE(same(job.template on_gpu<kAny>(offset, offset, &choice), expected))
          << "seed " << seed;
      ++seed;
    }
  }
}

TEST(NarrowRows, AddsFloats) { expect_exact_narrow_sums<float>(); }
TEST(NarrowRows, AddsInts) { expect_exact_narrow_sums<int>(); }
TEST(NarrowRows, AddsHalves) { expect_exact_narrow_sums<__half>(); }

TEST(NarrowRows, ManyHalvesTakeNoSumForEachItem) {
  constexpr int64_t rows = 1 << 25;
  const int64_t* keys = nullptr;
  __half* halves = nullptr;
  std::size_t bytes = 0;
  ok(scatter_add_rows(nullptr, bytes, keys, halves, 8 * rows, halves, rows, 1));
  EXPECT_LE(bytes, 6 * rows);
}

TEST(NarrowRows, BfloatsAreRoundedOnce) {
  Job<__nv_bfloat16> job{make_keys<int64_t>(Shape::uniform, 1'050'000, 1000, 1), 1000, 8};
  job.values = fractions<__nv_bfloat16>(job.value_count(), 1, 1);
  EXPECT_LE(worst_relative_error(job.on_gpu<kAny>(), job.on_cpu()), 0x1p-8 + 1e-5);
}

TEST(Rows, NanAndInfinityStayInTheirCells) {
  Job<float> job{make_keys<int64_t>(Shape::uniform, 50'000, 3, 1), 3, 4};
  job.values.assign(job.value_count(), 1);
  job.values[0] = NAN;
  job.values.back() = INFINITY;
  auto found = job.on_gpu<kSame>();
  auto expected = job.on_cpu();
  EXPECT_TRUE(std::isnan(std::exchange(found[4 * job.keys[0]], 0)));
  expected[4 * job.keys[0]] = 0;
  EXPECT_EQ(found, expected);
}

// Each row gets one value, so the right result is one sum, rounded once. Cells and values have any
// bits, and so do the gaps between the rows, which must keep them.
template <class Value, class Bits>
void expect_one_exact_add() {
  constexpr int64_t kRows = 5000;
  std::mt19937 random(1);
  std::vector<int64_t> each_row(kRows);
  std::iota(each_row.begin(), each_row.end(), 0);
  const Buffer<int64_t> keys(each_row);
  const auto as_value = [](Bits bits) {
    Value value;
    std::memcpy(static_cast<void*>(&value), &bits, sizeof(bits));
    return static_cast<float>(value);
  };
  for (const auto& [width, stride] :
       {std::pair{32, 32}, {32, 40}, {1, 3}, {8, 9}, {19, 21}, {19, 19}, {1, 1}, {6, 6}}) {
    std::vector<Bits> before(kRows * stride);
    std::vector<Bits> added(before.size());
    for (std::size_t i = 0; i < before.size(); ++i) {
      // A third are tiny, and half of the values nearly cancel their cells.
      before[i] = static_cast<Bits>(random()) >> (random() % 3 == 0 ? 6 + sizeof(Bits) / 4 : 0);
      const Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
      added[i] = random() % 2 == 0 ? (before[i] ^ sign) + random() % 300 : random();
    }
    const Buffer<Bits> values(added);
    const Buffer<Bits> output(before);
    call_with_temp([&, width = width, stride = stride](void* temp, std::size_t& bytes) {
      return scatter_add_rows<kSame>(
          temp, bytes, keys.data(), reinterpret_cast<const Value*>(values.data()), kRows,
          reinterpret_cast<Value*>(output.data()), kRows, {width, stride, stride});
    });
    const std::vector<Bits> found = output.to_host();
    for (std::size_t i = 0; i < found.size(); ++i) {
      const auto sum = static_cast<float>(Value(as_value(before[i]) + as_value(added[i])));
      const bool right = static_cast<int>(i % stride) >= width ? found[i] == before[i]
                         : std::isnan(sum)                     ? std::isnan(as_value(found[i]))
                                                               : as_value(found[i]) == sum;
      ASSERT_TRUE(right) << as_value(before[i]) << " + " << as_value(added[i]) << " gave "
                         << as_value(found[i]) << " at " << i << " with width " << width;
    }
  }
}

TEST(DeterministicRows, AnyCellAndValueAreAddedExactly) {
  expect_one_exact_add<float, std::uint32_t>();
  expect_one_exact_add<__half, std::uint16_t>();
  expect_one_exact_add<__nv_bfloat16, std::uint16_t>();
}

TEST(Rows, CanBeCapturedAndReplayed) {
  Job<float> job{make_keys<int64_t>(Shape::skewed, 200'000, 70'000, 1), 70'000, 8};
  job.values.assign(job.value_count(), 1);
  const Buffer<int64_t> keys(job.keys);
  const Buffer<float> values(job.values);
  const Buffer<float> output(job.before());
  const Stream stream;
  call_with_temp([&](void* temp, std::size_t& bytes) {
    const auto add = [&] {
      return scatter_add_rows(temp, bytes, keys.data(), values.data(), keys.size(), output.data(),
                              job.rows, job.layout, stream);
    };
    if (temp == nullptr) return add();
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    ok(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ok(add());
    ok(add());  // which shares the storage and the output with the first
    ok(cudaStreamEndCapture(stream, &graph));
    ok(cudaGraphInstantiate(&replay, graph, 0));
    for (int repeat = 0; repeat < 3; ++repeat) ok(cudaGraphLaunch(replay, stream));
    ok(cudaStreamSynchronize(stream));
    ok(cudaGraphExecDestroy(replay));
    return cudaGraphDestroy(graph);
  });
  job.values.assign(job.value_count(), 6);
  EXPECT_TRUE(same(as_doubles(output.to_host()), job.on_cpu()));
}

TEST(Rows, RefusesBadArguments) {
  const Buffer<int64_t> keys(10'000);
  const Buffer<float> cells(40'000);
  const auto status = [&](int64_t n, int64_t rows, row_layout layout, float* output) {
    std::size_t bytes = 100;
    return scatter_add_rows(cells.data(), bytes, keys.data(), cells.data(), n, output, rows,
                            layout);
  };
  const Buffer<float> outputs(4);
  float* output = outputs.data();
  EXPECT_EQ(status(0, 1, 4, nullptr), cudaSuccess);
  EXPECT_EQ(status(5, 1, 0, nullptr), cudaSuccess);
  for (const cudaError_t refused : {
           status(-1, 1, 4, output),
           status(1, 0, 4, output),
           status(1, 1LL << 32, 4, output),
           status(1, 1, -1, output),
           status(1, 1, {4, -4, 4}, output),
           status(1, 1, {4, 4, 3}, output),
           status(1, 1, 4, nullptr),
           status(2, 1, 4, cells.data() + 7),
       }) {
    EXPECT_EQ(refused, cudaErrorInvalidValue);
  }
  std::size_t too_few = 100;
  EXPECT_EQ(scatter_add_rows<kSame>(cells.data(), too_few, keys.data(), cells.data(), 10'000,
                                    output, 1, 4),
            cudaErrorInvalidValue);
  std::size_t none = 0;
  EXPECT_EQ(scatter_add_rows(cells.data(), none, keys.data(), cells.data(), 1, output, 1, 4),
            cudaErrorInvalidValue);
}

TEST(HugeRows, TakesMoreRowsThanOneSort) {
  constexpr int64_t n = detail::KeySort::kMostKeys + 700;
  if (!gpu_has_free(18 * n)) GTEST_SKIP() << "too little GPU memory";
  const Buffer<int64_t> keys(n);
  const Buffer<int> values(std::vector<int>{1, -1});
  const Buffer<int> output(4);
  keys.clear();
  output.clear();
  const std::vector<int64_t> ones(1000, 1);
  ok(cudaMemcpy(keys.data() + n - 1001, ones.data(), 8000, cudaMemcpyHostToDevice));
  call_with_temp([&](void* temp, std::size_t& bytes) {
    return scatter_add_rows(temp, bytes, keys.data(), values.data(), n, output.data(), 2,
                            {2, 0, 2});
  });
  EXPECT_EQ(output.to_host(), (std::vector<int>{n - 1000, 1000 - n, 1000, -1000}));
}

}  // namespace
}  // namespace contend::test
