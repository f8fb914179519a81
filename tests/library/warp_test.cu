#include "contend/warp.cuh"

#include "library/buffer.cuh"
#include "library/keys.cuh"

namespace contend::test {
namespace {

constexpr int kThreads = 7 * 11;  // in two dimensions, with a partial warp
constexpr int kBlocks = 9;
constexpr int kItems = kThreads * kBlocks;

__device__ int item_index() {
  return (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// Lanes leave early, loop for different lengths, and call from both sides of a branch.
#pragma nv_exec_check_disable
template <class Call>
__host__ __device__ void diverge(unsigned key, int i, Call call) {
  if ((key + i) % 5 == 0) return;
  for (int trip = 0; trip <= i % 3; ++trip) {
    if (i / 3 % 2 == 0) {
      call(key);
    } else {
      call(key / 2);
    }
  }
}

template <class T>
__global__ void add_divergently(const unsigned* keys, T* sums) {
  const int i = item_index();
  diverge(keys[i], i, [&](unsigned key) { warp_add(sums + key, T(i % 2 + 1)); });
}

template <class T>
void expect_right_sums() {
  for (unsigned seed = 0; seed < 24; ++seed) {
    const int cells = 1 << seed / 4;
    const auto keys = make_keys<unsigned>(kShapes[seed % 4], kItems, cells, seed);
    std::vector<double> expected(cells);
    for (int i = 0; i < kItems; ++i) {
      diverge(keys[i], i, [&](unsigned key) { expected[key] += i % 2 + 1; });
    }
    const Buffer<unsigned> device_keys(keys);
    const Buffer<T> sums(cells);
    sums.clear();
    add_divergently<<<kBlocks, dim3(7, 11)>>>(device_keys.data(), sums.data());
    const std::vector<T> found = sums.to_host();
    EXPECT_EQ(std::vector<double>(found.begin(), found.end()), expected) << "seed " << seed;
  }
}

TEST(WarpAdd, IsRightUnderDivergence) {
  expect_right_sums<int>();
  expect_right_sums<std::uint64_t>();
  expect_right_sums<float>();
  expect_right_sums<double>();
  expect_right_sums<__half>();  // no sum passes 2,048
}

constexpr int kCapacity = 3 * kItems;

__global__ void append_divergently(const unsigned* keys, int* lists, int* sizes) {
  const int i = item_index();
  diverge(keys[i], i,
          [&](unsigned key) { warp_append(lists + key * kCapacity, kCapacity, sizes + key, i); });
}

TEST(WarpAppend, KeepsEveryItemOnceUnderDivergenceAndWithManyLists) {
  for (unsigned seed = 0; seed < 16; ++seed) {
    const int list_count = 1 << seed / 4;
    const auto keys = make_keys<unsigned>(kShapes[seed % 4], kItems, list_count, seed);
    std::vector<std::vector<int>> expected(list_count);
    for (int i = 0; i < kItems; ++i)
      diverge(keys[i], i, [&](unsigned key) { expected[key].push_back(i); });
    const Buffer<unsigned> device_keys(keys);
    const Buffer<int> lists(list_count * kCapacity);
    const Buffer<int> sizes(list_count);
    sizes.clear();
    append_divergently<<<kBlocks, dim3(7, 11)>>>(device_keys.data(), lists.data(), sizes.data());
    for (int list = 0; list < list_count; ++list) {
      auto found = lists.to_host(list * kCapacity, sizes.at(list));
      std::sort(found.begin(), found.end());
      EXPECT_TRUE(same(found, expected[list])) << "seed " << seed;
    }
  }
}

__global__ void overfill(int* list, std::uint64_t* size, int* accepted) {
  if (warp_append(list, 40, size, 7)) atomicAdd(accepted, 1);
}

TEST(WarpAppend, AFullListRefusesAndGoesOnCounting) {
  const Buffer<int> list(40);
  const Buffer<std::uint64_t> size(1);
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
