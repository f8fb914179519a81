// The device-wide calls as CUB's users make them: on their own streams, and inside graphs.
#include "contend/detail/waiting/clock.cuh"
#include "contend/histogram.cuh"
#include "contend/scatter.cuh"
#include "contend/scatter_min_max.cuh"
#include "contend/select.cuh"
#include "library/buffer.cuh"
#include "library/keys.cuh"
#include "library/values.cuh"

namespace contend::test {
namespace {

using u32 = std::uint32_t;

struct IsOdd {
  __host__ __device__ bool operator()(u32 key) const { return key % 2 != 0; }
};

// Each call reads what the one before it wrote, and all share one temporary storage.
struct Pipeline {
  static constexpr std::int64_t kKeys = 9'000'000;
  static constexpr std::int64_t kBins = 300'000;

  // The histogram's first pass partitions most tiles, and counts the sorted ones itself.
  static std::vector<u32> partly_sorted_keys(unsigned seed) {
    std::vector<u32> keys = make_keys<u32>(Shape::skewed, kKeys, kBins, seed);
    std::sort(keys.begin(), keys.begin() + kKeys / 8);
    return keys;
  }

  explicit Pipeline(unsigned seed) : host_keys(partly_sorted_keys(seed)) {
    for (const u32 key : host_keys) ++expected_counts[key];
    for (std::int64_t i = 0; i < kKeys; ++i) expected_spread[host_spread[i]] += host_keys[i];
    for (const u32 count : expected_counts) {
      if (IsOdd{}(count)) expected_odd.push_back(count);
      if (count < expected_sums.size()) expected_sums[count] += count;
    }
  }

  void enqueue(cudaStream_t stream) const {
    std::size_t bytes = temp.bytes();
    ok(histogram(temp.data(), bytes, keys.data(), kKeys, counts.data(), kBins, stream));
    ok(select_if<order::stable>(temp.data(), bytes, counts.data(), kBins, odd.data(),
                                odd_count.data(), IsOdd{}, stream));
    ok(cudaMemsetAsync(sums.data(), 0, sums.bytes(), stream));
    ok(scatter_add(temp.data(), bytes, counts.data(), counts.data(), kBins, sums.data(),
                   sums.size(), stream));
    // Long and spread out, so it is partitioned.
    ok(cudaMemsetAsync(spread_sums.data(), 0, spread_sums.bytes(), stream));
    ok(scatter_add(temp.data(), bytes, spread.data(), keys.data(), kKeys, spread_sums.data(), kBins,
                   stream));
  }

  // Also spoils the outputs, so that the next run must write them again.
  void expect_right() const {
    EXPECT_TRUE(same(counts.to_host(), expected_counts));
    EXPECT_TRUE(same(odd.to_host(0, odd_count.at(0)), expected_odd));
    EXPECT_TRUE(same(sums.to_host(), expected_sums));
    EXPECT_TRUE(same(spread_sums.to_host(), expected_spread));
    for (const auto* output : {&counts, &odd, &sums, &spread_sums})
      ok(cudaMemset(output->data(), 1, output->bytes()));
    ok(cudaDeviceSynchronize());
  }

  std::vector<u32> expected_counts = std::vector<u32>(kBins);
  std::vector<u32> expected_odd;
  std::vector<u32> expected_sums = std::vector<u32>(100);
  std::vector<u32> expected_spread = std::vector<u32>(kBins);
  std::vector<u32> host_keys;
  std::vector<u32> host_spread = make_keys<u32>(Shape::uniform, kKeys, kBins, 0);
  Buffer<u32> spread{host_spread};
  Buffer<u32> spread_sums{kBins};
  Buffer<u32> keys{host_keys};
  Buffer<u32> counts{kBins};
  Buffer<u32> odd{kBins};
  Buffer<std::int64_t> odd_count{1};
  Buffer<u32> sums{100};
  Buffer<char> temp{kKeys * 8};
};

TEST(Calls, RefuseAnOutputThatOverlapsAnInput) {
  const Buffer<u32> words(100);
  const Buffer<std::int64_t> count(1);
  u32* at = words.data();
  std::size_t bytes = 1;
  EXPECT_EQ(select_if(at, bytes, at, 50, at, count.data(), IsOdd{}), cudaErrorInvalidValue);
  EXPECT_EQ(scatter_add(at, bytes, at, at + 10, 10, at + 19, 5), cudaErrorInvalidValue);
  EXPECT_EQ(scatter_add(at, bytes, at + 4, at + 20, 10, at, 5), cudaErrorInvalidValue);
  // These only touch, and the rows lie in each other's gaps.
  EXPECT_EQ(scatter_add(at, bytes, at, at + 10, 10, at + 20, 5), cudaSuccess);
  EXPECT_EQ(scatter_add_rows(at, bytes, at, at + 10, 10, at + 12, 10, {2, 4, 4}), cudaSuccess);
}

TEST(Streams, TwoCallsRunAtOnce) {
  const Pipeline first(1);
  const Pipeline second(2);
  const Stream streams[2];
  for (int repeat = 0; repeat < 20; ++repeat) {
    first.enqueue(streams[0]);
    second.enqueue(streams[1]);
    first.expect_right();
    second.expect_right();
  }
}

// Sets `*flag` to 2 if it becomes 1 within five seconds.
__global__ void wait_for_flag(volatile int* flag) {
  const std::uint64_t deadline = detail::now_ns() + 5'000'000'000;
  while (*flag == 0 && detail::now_ns() < deadline) __nanosleep(1000);
  if (*flag == 1) *flag = 2;
}

__global__ void set_flag(volatile int* flag) { *flag = 1; }

TEST(Streams, NoCallWaitsForAnUnrelatedKernel) {
  const Pipeline pipeline(4);
  const Buffer<u32> rows(Pipeline::kBins * 32);
  const Buffer<int> flag(1);
  const Stream streams[2];
  // The first round loads the kernels, which CUDA may do only on an idle GPU.
  for (const bool beside : {false, true}) {
    flag.clear();
    ok(cudaDeviceSynchronize());
    if (beside) wait_for_flag<<<1, 1, 0, streams[0]>>>(flag.data());
    pipeline.enqueue(streams[1]);
    std::size_t bytes = pipeline.temp.bytes();
    const u32* keys = pipeline.spread.data();
    ok(scatter_max(pipeline.temp.data(), bytes, keys, keys, Pipeline::kKeys, rows.data(),
                   Pipeline::kBins, streams[1]));
    for (const int width : {4, 32}) {
      ok(scatter_add_rows(pipeline.temp.data(), bytes, keys, keys, 200'000, rows.data(),
                          Pipeline::kBins, width, streams[1]));
    }
    set_flag<<<1, 1, 0, streams[1]>>>(flag.data());
    EXPECT_EQ(flag.at(0), beside ? 2 : 1);
    pipeline.expect_right();
  }
}

// One stream adds ones, and the other takes them away. Both wait for one flag, so that they
// overlap.
template <class Value, summation kOrder = summation::any_order>
void expect_no_lost_adds(std::int64_t n, int width, std::int64_t rows) {
  constexpr int kRepeats = 6;
  const std::vector<u32> host_keys = make_keys<u32>(Shape::uniform, n, rows, 5);
  const Buffer<u32> keys(host_keys);
  const Buffer<Value> plus(std::vector<Value>(width, Value(1)));
  const Buffer<Value> minus(std::vector<Value>(width, Value(-1)));
  const Buffer<Value> output(std::vector<Value>(rows * width, Value(3)));
  const Buffer<char> temps[] = {Buffer<char>(64 << 20), Buffer<char>(64 << 20)};
  const Buffer<int> flag(1);
  const Stream streams[3];
  const auto add = [&](int i, const Buffer<Value>& row) {
    std::size_t bytes = temps[i].bytes();
    ok(scatter_add_rows<kOrder>(temps[i].data(), bytes, keys.data(), row.data(), n, output.data(),
                                rows, {width, 0, width}, streams[i]));
  };
  add(0, plus);  // loads the kernels
  set_flag<<<1, 1>>>(flag.data());
  ok(cudaDeviceSynchronize());
  add(0, minus);
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    ok(cudaDeviceSynchronize());
    flag.clear();
    ok(cudaDeviceSynchronize());
    for (const int i : {0, 1}) {
      wait_for_flag<<<1, 1, 0, streams[i]>>>(flag.data());
      add(i, i == 0 ? plus : minus);
    }
    set_flag<<<1, 1, 0, streams[2]>>>(flag.data());
  }
  EXPECT_TRUE(same(as_doubles(output.to_host()), std::vector<double>(rows * width, 3)))
      << n << " rows of " << width;
}

TEST(Streams, TwoCallsAddRowsToOneOutput) {
  for (const int width : {64, 37}) {
    expect_no_lost_adds<float>(8192, width, 1000);
    expect_no_lost_adds<float, summation::deterministic>(8192, width, 1000);
    expect_no_lost_adds<double>(8192, width, 1000);
    expect_no_lost_adds<int>(8192, width, 1000);
    expect_no_lost_adds<__half>(8192, width, 1000);
    expect_no_lost_adds<__nv_bfloat16>(8192, width, 1000);
  }
  for (const int width : {8, 3}) expect_no_lost_adds<__half>(1 << 20, width, 20'000);
}

TEST(Streams, CallsCanBeCapturedAndReplayed) {
  const Pipeline pipeline(3);
  const Stream stream;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  // In this mode an allocation or a synchronisation ends the capture with an error.
  ok(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  pipeline.enqueue(stream);
  ok(cudaStreamEndCapture(stream, &graph));
  ok(cudaGraphInstantiate(&replay, graph, 0));
  for (int repeat = 0; repeat < 3; ++repeat) {
    ok(cudaGraphLaunch(replay, stream));
    pipeline.expect_right();
  }
  ok(cudaGraphExecDestroy(replay));
  ok(cudaGraphDestroy(graph));
}

}  // namespace
}  // namespace contend::test
