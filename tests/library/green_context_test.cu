// The device-wide calls on a stream that may use only some of the SMs.
#include "contend/detail/waiting/green_context.cuh"

#include "contend/histogram.cuh"
#include "contend/scatter.cuh"
#include "contend/select.cuh"
#include "contend/work_queue.cuh"
#include "library/buffer.cuh"
#include "library/keys.cuh"

namespace contend::test {
namespace {

using u32 = std::uint32_t;

detail::Device this_device() {
  detail::Device device;
  ok(detail::current_device(device));
  return device;
}

TEST(UsableSms, AnOrdinaryStreamHasThemAll) {
  const Stream stream;
  EXPECT_EQ(detail::usable_sms(this_device(), stream), this_device().sm_count);
  EXPECT_EQ(detail::usable_sms(this_device(), nullptr), this_device().sm_count);
}

// The first version that makes a stream for a green context.
#if CUDA_VERSION >= 12050
#define CALL_DRIVER(name, ...) call_driver<decltype(name)>(#name, __VA_ARGS__)

template <class Function, class... Args>
bool call_driver(const char* name, Args... args) {
  Function* function = detail::driver_function<Function>(name, 12050);
  return function != nullptr && function(args...) == CUDA_SUCCESS;
}

enum class Queued { directly, in_a_graph };

class GreenContext : public testing::TestWithParam<Queued> {
 protected:
  void SetUp() override {
    int index = 0;
    ok(cudaGetDevice(&index));
    ok(cudaFree(nullptr));  // starts the primary context
    CUdevice device = 0;
    CUdevResource all{};
    CUdevResourceDesc description = nullptr;
    unsigned parts = 1;
    const unsigned wanted = std::max(this_device().sm_count / 8, 1);
    const bool made =
        CALL_DRIVER(cuDeviceGet, &device, index) &&
        CALL_DRIVER(cuDeviceGetDevResource, device, &all, CU_DEV_RESOURCE_TYPE_SM) &&
        CALL_DRIVER(cuDevSmResourceSplitByCount, &part, &parts, &all, nullptr, 0U, wanted) &&
        parts == 1 && part.sm.smCount < all.sm.smCount &&
        CALL_DRIVER(cuDevResourceGenerateDesc, &description, &part, 1U) &&
        CALL_DRIVER(cuGreenCtxCreate, &context, description, device, CU_GREEN_CTX_DEFAULT_STREAM);
    if (!made) GTEST_SKIP() << "This GPU or driver cannot make a green context of some SMs";
    ASSERT_TRUE(CALL_DRIVER(cuGreenCtxStreamCreate, &stream, context, CU_STREAM_NON_BLOCKING, 0));
  }

  void TearDown() override {
    if (stream != nullptr) {
      EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
    }
    if (context != nullptr) {
      EXPECT_TRUE(CALL_DRIVER(cuGreenCtxDestroy, context));
    }
  }

  // Runs what `enqueue()` puts on the stream, after all earlier work, and waits for it.
  template <class Enqueue>
  void run(Enqueue enqueue) const {
    ok(cudaDeviceSynchronize());
    if (GetParam() == Queued::directly) {
      ok(enqueue());
      return ok(cudaStreamSynchronize(stream));
    }
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    ok(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    const cudaError_t enqueued = enqueue();
    const cudaError_t captured = cudaStreamEndCapture(stream, &graph);
    ok(enqueued);
    ok(captured);
    ok(cudaGraphInstantiate(&replay, graph, 0));
    ok(cudaGraphLaunch(replay, stream));
    ok(cudaStreamSynchronize(stream));
    ok(cudaGraphExecDestroy(replay));
    ok(cudaGraphDestroy(graph));
  }

  template <class Call>
  void run_with_temp(Call call) const {
    call_with_temp([&](void* temp, std::size_t& bytes) {
      if (temp == nullptr) return call(temp, bytes);
      run([&] { return call(temp, bytes); });
      return cudaSuccess;
    });
  }

  CUdevResource part{};
  CUgreenCtx context = nullptr;
  cudaStream_t stream = nullptr;
};

INSTANTIATE_TEST_SUITE_P(Streams, GreenContext,
                         testing::Values(Queued::directly, Queued::in_a_graph),
                         [](const testing::TestParamInfo<Queued>& queued) {
                           return queued.param == Queued::directly ? "Directly" : "InAGraph";
                         });

TEST_P(GreenContext, ItsStreamHasOnlyItsSms) {
  const Buffer<char> byte(1);
  run([&] {
    EXPECT_EQ(detail::usable_sms(this_device(), stream), static_cast<int>(part.sm.smCount));
    return cudaMemsetAsync(byte.data(), 0, 1, stream);  // so that the graph is not empty
  });
}

struct VisitBinaryTree {
  u32* visits;
  u32 nodes;

  __device__ void operator()(u32 node, const work_queue<u32>& queue) const {
    atomicAdd(visits + node, 1U);
    for (u32 child = 2 * node + 1; child <= 2 * node + 2 && child < nodes; ++child) {
      queue.push(child);
    }
  }
};

TEST_P(GreenContext, WorkQueueRunsEveryTaskOnce) {
  constexpr u32 kNodes = 200'000;
  const Buffer<u32> root(std::vector<u32>{0});
  const Buffer<u32> visits(kNodes);
  const Buffer<queue_status> status(1);
  visits.clear();
  run_with_temp([&](void* temp, std::size_t& bytes) {
    // The size of the storage does not depend on the stream.
    return work_queue<u32>::run(temp, bytes, root.data(), 1, kNodes, status.data(),
                                VisitBinaryTree{visits.data(), kNodes},
                                temp == nullptr ? nullptr : stream);
  });
  EXPECT_EQ(status.at(0), queue_status::done);
  EXPECT_TRUE(same(visits.to_host(), std::vector<u32>(kNodes, 1)));
}

// Enough to be partitioned.
constexpr std::int64_t kItems = 9'000'000;
constexpr std::int64_t kBins = 300'000;

const std::vector<u32>& spread_keys() {
  static const std::vector<u32> keys = make_keys<u32>(Shape::uniform, kItems, kBins, 0);
  return keys;
}

TEST_P(GreenContext, HistogramCountsEveryKey) {
  std::vector<u32> expected(kBins);
  for (const u32 key : spread_keys()) ++expected[key];
  const Buffer<u32> keys(spread_keys());
  const Buffer<u32> counts(kBins);
  run_with_temp([&](void* temp, std::size_t& bytes) {
    return histogram(temp, bytes, keys.data(), kItems, counts.data(), kBins, stream);
  });
  EXPECT_TRUE(same(counts.to_host(), expected));
}

TEST_P(GreenContext, ALongScatterAddsEveryValue) {
  std::vector<u32> expected(kBins);
  for (const u32 key : spread_keys()) expected[key] += key;
  const Buffer<u32> keys(spread_keys());
  const Buffer<u32> sums(kBins);
  sums.clear();
  run_with_temp([&](void* temp, std::size_t& bytes) {
    return scatter_add(temp, bytes, keys.data(), keys.data(), kItems, sums.data(), kBins, stream);
  });
  EXPECT_TRUE(same(sums.to_host(), expected));
}

struct IsOdd {
  __host__ __device__ bool operator()(u32 key) const { return key % 2 != 0; }
};

TEST_P(GreenContext, SelectKeepsTheInputsOrder) {
  std::vector<u32> expected;
  std::copy_if(spread_keys().begin(), spread_keys().end(), std::back_inserter(expected), IsOdd{});
  const Buffer<u32> keys(spread_keys());
  const Buffer<u32> odd(kItems);
  const Buffer<std::int64_t> count(1);
  run_with_temp([&](void* temp, std::size_t& bytes) {
    return select_if<order::stable>(temp, bytes, keys.data(), kItems, odd.data(), count.data(),
                                    IsOdd{}, stream);
  });
  ASSERT_EQ(count.at(0), static_cast<std::int64_t>(expected.size()));
  EXPECT_TRUE(same(odd.to_host(0, expected.size()), expected));
}
#endif

}  // namespace
}  // namespace contend::test
