#include "contend/atomic_min_max.cuh"

#include "library/divergence.cuh"
#include "library/extremes.cuh"

namespace contend::test {
namespace {

template <class T>
__device__ T send(Keep keep, T* cell, T value) {
  return keep == Keep::min ? atomic_min(cell, value) : atomic_max(cell, value);
}

// Each value is replaced by what its call returned.
template <class T>
__global__ void send_one_each(Keep keep, T* cells, T* values) {
  values[threadIdx.x] = send(keep, cells + threadIdx.x, values[threadIdx.x]);
}

template <class T>
void expect_right_on_special_values(Keep keep) {
  std::vector<T> before, values, expected;
  for (const T cell : special_values<T>()) {
    for (const T value : special_values<T>()) {
      before.push_back(cell);
      values.push_back(value);
      expected.push_back(kept(keep, cell, value));
    }
  }
  const Buffer<T> cells(before);
  const Buffer<T> returned(values);
  send_one_each<<<1, before.size()>>>(keep, cells.data(), returned.data());
  EXPECT_TRUE(same(as_bits(cells.to_host()), as_bits(expected)));
  EXPECT_TRUE(same(as_bits(returned.to_host()), as_bits(before)));
}

TEST(AtomicMinMax, OrdersZerosInfinitiesAndNansAndReturnsTheOldValue) {
  for (const Keep keep : {Keep::min, Keep::max}) {
    expect_right_on_special_values<float>(keep);
    expect_right_on_special_values<double>(keep);
    expect_right_on_special_values<int>(keep);
    expect_right_on_special_values<std::uint64_t>(keep);
  }
}

__global__ void count_the_raisers(float* cell, int* raisers) {
  if (atomic_max(cell, 2) < 2) atomicAdd(raisers, 1);
}

TEST(AtomicMinMax, OnlyOneOfManyThreadsWithTheSameValueSeesTheOldOne) {
  const Buffer<float> cell(std::vector<float>{1});
  const Buffer<int> raisers(std::vector<int>{0});
  launch_ragged(count_the_raisers, cell.data(), raisers.data());
  EXPECT_EQ(raisers.at(0), 1);
}

// Through a copy in shared memory, of at most 32 cells.
template <class T>
__global__ void send_divergently(Keep keep, const unsigned* keys, const T* values, T* cells,
                                 int size) {
  __shared__ T copy[32];
  const int own = detail::rank_in_block();
  if (own < size) copy[own] = keep == Keep::min ? INFINITY : -INFINITY;
  __syncthreads();
  const int i = item_index();
  diverge(keys[i], i, [&](unsigned key) { send(keep, copy + key, values[i]); });
  __syncthreads();
  if (own < size) send(keep, cells + own, copy[own]);
}

template <class T>
void expect_right_under_contention(Keep keep) {
  std::mt19937_64 random(1);
  for_ragged_keys([&](const std::vector<unsigned>& keys, int size) {
    std::vector<T> values = random_values<T>(kRaggedItems, random);
    if (const int signs = random() % 3; signs != 0) {
      for (T& value : values) value = std::copysign(value, signs == 1 ? 1 : -1);
    }
    std::vector<T> expected(size, keep == Keep::min ? INFINITY : -INFINITY);
    const Buffer<T> cells(expected);
    for (int i = 0; i < kRaggedItems; ++i)
      diverge(keys[i], i,
              [&](unsigned key) { expected[key] = kept(keep, expected[key], values[i]); });
    const Buffer<unsigned> device_keys(keys);
    const Buffer<T> device_values(values);
    launch_ragged(send_divergently<T>, keep, device_keys.data(), device_values.data(), cells.data(),
                  size);
    EXPECT_TRUE(same(as_bits(cells.to_host()), as_bits(expected)));
  });
}

TEST(AtomicMinMax, IsRightUnderContentionInSharedAndGlobalMemory) {
  for (const Keep keep : {Keep::min, Keep::max}) {
    expect_right_under_contention<float>(keep);
    expect_right_under_contention<double>(keep);
  }
}

}  // namespace
}  // namespace contend::test
