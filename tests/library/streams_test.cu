// The device-wide calls as CUB's users make them: on their own streams, and inside graphs.
#include "contend/histogram.cuh"
#include "contend/scatter.cuh"
#include "contend/select.cuh"
#include "library/buffer.cuh"
#include "library/keys.cuh"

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
    // Long and spread out, which makes it a cooperative launch.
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
