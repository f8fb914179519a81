#include "contend/block_reserve.cuh"
#include "library/divergence.cuh"

namespace contend::test {
namespace {

// What one call asked for and got. A count of 0 marks a call that was not made.
struct Grant {
  unsigned counter;
  int count;
  std::int64_t first;
};

constexpr int kCallsPerThread = 3;
// Of every counter. One of 64 bits soon needs them all.
template <class Size>
constexpr Size kStart = sizeof(Size) == 4 ? 5 : (Size(3) << 4 * sizeof(Size)) - 5;

// The slots that were granted must tile each counter's range, with no gap and no overlap. `asked`
// is what the calls should add to each.
template <class Size, class Launch>
void expect_slots_to_tile(const std::vector<int>& asked, Launch launch) {
  const Buffer<Size> counters(std::vector<Size>(asked.size(), kStart<Size>), 1);
  const Buffer<Grant> grants(kRaggedItems * kCallsPerThread);
  grants.clear();
  launch(counters.data(), grants.data());
  std::vector<Grant> sorted = grants.to_host();
  std::sort(sorted.begin(), sorted.end(), [](auto a, auto b) { return a.first < b.first; });
  std::vector<Size> ends(asked.size(), kStart<Size>);
  for (const Grant& grant : sorted) {
    if (grant.count == 0) continue;
    ASSERT_EQ(grant.first, static_cast<std::int64_t>(ends.at(grant.counter)));
    ends[grant.counter] += grant.count;
  }
  EXPECT_TRUE(same(counters.to_host(), ends));
  for (Size& end : ends) end -= kStart<Size>;
  EXPECT_TRUE(same(ends, std::vector<Size>(asked.begin(), asked.end())));
}

__host__ __device__ int count_of(int i, bool one_each) { return one_each ? 1 : i * 7 % 4; }

template <class Size>
__global__ void reserve_divergently(const unsigned* keys, bool one_each, Size* counters,
                                    Grant* grants) {
  const int i = item_index();
  grants += i * kCallsPerThread;
  diverge(keys[i], i, [&](unsigned key) {
    const int count = count_of(i, one_each);
    const Size first =
        one_each ? warp_reserve(counters + key) : warp_reserve(counters + key, count);
    *grants++ = {key, count, static_cast<std::int64_t>(first)};
  });
}

template <class Size>
void expect_warps_to_reserve() {
  for_ragged_keys([](const std::vector<unsigned>& keys, int cells) {
    for (const bool one_each : {true, false}) {
      std::vector<int> asked(cells);
      for (int i = 0; i < kRaggedItems; ++i)
        diverge(keys[i], i, [&](unsigned key) { asked[key] += count_of(i, one_each); });
      const Buffer<unsigned> device_keys(keys);
      expect_slots_to_tile<Size>(asked, [&](Size* counters, Grant* grants) {
        launch_ragged(reserve_divergently<Size>, device_keys.data(), one_each, counters, grants);
      });
    }
  });
}

TEST(WarpReserve, GivesEverySlotOnceUnderDivergence) {
  expect_warps_to_reserve<int>();
  expect_warps_to_reserve<std::uint64_t>();
}

// Threads from `stayers` on leave first. The others call three times in a row, or once for three.
template <class Size>
__global__ void reserve_as_block(const int* keys, int stayers, bool at_once, Size* counters,
                                 Grant* grants) {
  const int i = item_index();
  if (i >= stayers) return;
  int own[kCallsPerThread];
  Size slots[kCallsPerThread];
  for (int k = 0; k < kCallsPerThread; ++k) own[k] = keys[i * kCallsPerThread + k];
  if (at_once) block_reserve(counters, own, slots);
  for (int k = 0; k < kCallsPerThread; ++k) {
    int count = own[k] < 0 ? 0 : count_of(i + k, at_once);
    if (!at_once) slots[k] = block_reserve(counters + own[k], count);
    if (at_once && own[k] < 0 && slots[k] != Size(-1)) count = 1;  // which the test rejects
    grants[i * kCallsPerThread + k] = {unsigned(own[k]), count, std::int64_t(slots[k])};
  }
}

template <class Size>
void expect_blocks_to_reserve() {
  unsigned seed = 0;
  // Both sides of how far the block's copy reaches, in each form of the call.
  for (const int cells : {1, 8, 512, 513, 1024, 1025, 5000}) {
    for (const int stayers : {kRaggedItems, kRaggedItems - 40}) {
      for (const bool at_once : {true, false}) {
        SCOPED_TRACE(testing::Message() << cells << " counters, seed " << ++seed);
        auto keys =
            make_keys<int>(kShapes[seed / 4 % 3], kRaggedItems * kCallsPerThread, cells, seed);
        for (std::size_t i = 1; i < keys.size(); i += 11) keys[i] = i % 2 == 0 ? -1 : cells - 1;
        keys[0] = 0;
        std::vector<int> asked(cells);
        for (int i = 0; i < stayers * kCallsPerThread; ++i) {
          if (keys[i] >= 0)
            asked[keys[i]] += count_of(i / kCallsPerThread + i % kCallsPerThread, at_once);
        }
        const Buffer<int> device_keys(keys);
        expect_slots_to_tile<Size>(asked, [&](Size* counters, Grant* grants) {
          launch_ragged(reserve_as_block<Size>, device_keys.data(), stayers, at_once, counters,
                        grants);
        });
      }
    }
  }
}

TEST(BlockReserve, GivesEverySlotOnceWithAnyCountersAndAfterThreadsHaveLeft) {
  expect_blocks_to_reserve<int>();
  expect_blocks_to_reserve<std::uint64_t>();
}

__global__ void reserve_many(std::int64_t* counter, std::int64_t count, std::int64_t* slots) {
  slots[item_index()] = block_reserve(counter, count);
}

TEST(BlockReserve, TakesCountsOf64Bits) {
  constexpr std::int64_t kCount = (std::int64_t{1} << 32) + 1;
  const Buffer<std::int64_t> counter(std::vector<std::int64_t>{0});
  const Buffer<std::int64_t> slots(kRaggedItems);
  launch_ragged(reserve_many, counter.data(), kCount, slots.data());
  std::vector<std::int64_t> found = slots.to_host();
  std::sort(found.begin(), found.end());
  for (int i = 0; i < kRaggedItems; ++i) ASSERT_EQ(found[i], i * kCount);
}

// Each thread has eight keys, of which one counts. It has no launch bounds, as users' kernels do
// not.
__global__ void reserve_one_each(int* counters, const int* keys, bool as_array, int* slots) {
  int own[8];
  for (int i = 0; i < 8; ++i) own[i] = keys[i];
  if (as_array) {
    block_reserve(counters, own, own);
  } else {
    own[0] = block_reserve(counters + own[0]);
  }
  slots[item_index()] = own[0];
}

TEST(BlockReserve, TakesTheSlotsOfTheLargestBlocksInOnePiece) {
  constexpr int kThreads = 1024;
  constexpr int kItems = 40 * kThreads;
  for (const bool as_array : {false, true}) {
    const Buffer<int> counters(std::vector<int>(1024));
    const Buffer<int> keys(std::vector<int>{1023, -1, -1, -1, -1, -1, -1, -1});
    const Buffer<int> slots(kItems);
    reserve_one_each<<<kItems / kThreads, kThreads>>>(counters.data(), keys.data(), as_array,
                                                      slots.data());
    ok(cudaGetLastError());
    const std::vector<int> found = slots.to_host();
    for (int i = 0; i < kItems; ++i)
      ASSERT_EQ(found[i] / kThreads, found[i - i % kThreads] / kThreads) << i;
    EXPECT_EQ(counters.at(1023), kItems);
  }
}

constexpr int kCapacity = kCallsPerThread * kRaggedItems;

__global__ void append_divergently(const unsigned* keys, int* lists, int* sizes) {
  const int i = item_index();
  diverge(keys[i], i,
          [&](unsigned key) { warp_append(lists + key * kCapacity, kCapacity, sizes + key, i); });
}

TEST(WarpAppend, KeepsEveryItemOnceUnderDivergenceAndWithManyLists) {
  for_ragged_keys([](const std::vector<unsigned>& keys, int list_count) {
    std::vector<std::vector<int>> expected(list_count);
    for (int i = 0; i < kRaggedItems; ++i)
      diverge(keys[i], i, [&](unsigned key) { expected[key].push_back(i); });
    const Buffer<unsigned> device_keys(keys);
    const Buffer<int> lists(list_count * kCapacity);
    const Buffer<int> sizes(list_count);
    sizes.clear();
    launch_ragged(append_divergently, device_keys.data(), lists.data(), sizes.data());
    for (int list = 0; list < list_count; ++list) {
      auto found = lists.to_host(list * kCapacity, sizes.at(list));
      std::sort(found.begin(), found.end());
      EXPECT_TRUE(same(found, expected[list]));
    }
  });
}

__global__ void overfill(int* list, std::uint64_t* size, int* accepted) {
  if (warp_append(list, 40, size, 7)) atomicAdd(accepted, 1);
  if (warp_append(list, -1, size + 1, 8)) atomicAdd(accepted, 1);
}

TEST(WarpAppend, AFullListRefusesAndGoesOnCounting) {
  const Buffer<int> list(40);
  const Buffer<std::uint64_t> size(2);
  const Buffer<int> accepted(1);
  size.clear();
  accepted.clear();
  overfill<<<1, 100>>>(list.data(), size.data(), accepted.data());
  EXPECT_EQ(list.to_host(), std::vector<int>(40, 7));
  EXPECT_EQ(size.at(0), 100U);
  EXPECT_EQ(accepted.at(0), 40);
}

template <class Size>
__global__ void append_many(std::int64_t calls, std::int64_t* list, Size* size,
                            unsigned long long* accepted) {
  const std::int64_t threads = gridDim.x * std::int64_t{blockDim.x};
  for (std::int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < calls; i += threads) {
    if (warp_append(list, 1000, size, i)) atomicAdd(accepted, 1ULL);
  }
}

template <class Size>
void expect_size_to_stop_at(Size greatest) {
  const Buffer<std::int64_t> list(1000);
  const Buffer<Size> size(1);
  const Buffer<unsigned long long> accepted(1);
  size.clear();
  accepted.clear();
  append_many<<<1024, 256>>>((std::int64_t{1} << 32) + 500, list.data(), size.data(),
                             accepted.data());
  EXPECT_EQ(accepted.at(0), 1000U);
  EXPECT_EQ(size.at(0), greatest);
}

TEST(HugeWarpAppend, ASizeOf32BitsNeverWraps) {
  expect_size_to_stop_at<int>(INT32_MAX);
  expect_size_to_stop_at<unsigned>(UINT32_MAX - (1 << 22));
}

}  // namespace
}  // namespace contend::test
