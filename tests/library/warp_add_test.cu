#include "contend/warp.cuh"
#include "library/divergence.cuh"
#include "library/values.cuh"

namespace contend::test {
namespace {

template <class T>
__global__ void add_divergently(const unsigned* keys, T* sums) {
  const int i = item_index();
  diverge(keys[i], i, [&](unsigned key) { warp_add(sums + key, T(i % 2 + 1)); });
}

template <class T>
void expect_right_sums() {
  for_ragged_keys([](const std::vector<unsigned>& keys, int cells) {
    std::vector<double> expected(cells);
    for (int i = 0; i < kRaggedItems; ++i)
      diverge(keys[i], i, [&](unsigned key) { expected[key] += i % 2 + 1; });
    const Buffer<unsigned> device_keys(keys);
    const Buffer<T> sums(cells);
    sums.clear();
    launch_ragged(add_divergently<T>, device_keys.data(), sums.data());
    EXPECT_TRUE(same(as_doubles(sums.to_host()), expected));
  });
}

TEST(WarpAdd, IsRightUnderDivergence) {
  expect_right_sums<int>();
  expect_right_sums<std::uint64_t>();
  expect_right_sums<float>();
  expect_right_sums<double>();
  expect_right_sums<__half>();  // no sum passes 2,048
}

// In the tests below a block is one warp, with its own cells. It makes several calls in a row, and
// `starts` has each lane's first cell in each call.
constexpr int kCells = 640;
constexpr int kCalls = 3;
constexpr int kAbsent = -1;  // the lane does not make that call

enum class Way { global, shared, mixed_memories, one_grouping, two_groupings };

// Small enough for exact sums in 16 bits.
__host__ __device__ int value_of(int lane, int call, int i) {
  return (lane * 7 + i * 5 + call + lane * i / 3) % 5 - 2;
}

template <class T, int N>
__global__ void add_arrays(const int* starts, Way way, T* sums) {
  __shared__ std::uint64_t words[kCells];
  T* const in_shared = reinterpret_cast<T*>(words);
  T* const in_global = sums + blockIdx.x * kCells;
  const int lane = threadIdx.x;
  for (int i = lane; i < kCells; i += 32) in_shared[i] = T(0.0F);
  __syncthreads();
  T* const cells =
      way == Way::shared || (way == Way::mixed_memories && lane % 3 == 0) ? in_shared : in_global;
  warp_grouping groupings[2];
  for (int call = 0; call < kCalls; ++call) {
    const int start = starts[(blockIdx.x * kCalls + call) * 32 + lane];
    T values[N];
    for (int i = 0; i < N; ++i) values[i] = T(value_of(lane, call, i));
    __syncwarp();
    if (start == kAbsent) continue;
    if (way == Way::one_grouping || way == Way::two_groupings) {
      groupings[way == Way::two_groupings && (call == 1 || (call == 2 && lane % 5 < 2))].add(
          cells + start, values);
    } else {
      warp_add(cells + start, values);
    }
  }
  __syncthreads();
  for (int i = lane; i < kCells; i += 32)
    detail::atomic_add(in_global + i, detail::to_sum(in_shared[i]));
}

// One call's starts, below 500. Arrays may overlap. The kinds take different paths.
std::vector<int> random_starts(std::mt19937& random) {
  const int kind = random() % 10;
  const int first = random() % 20;
  const int stride = 1 + random() % 12;
  const int repeats = 1 + random() % 9;
  std::vector<int> starts(32);
  int run = 0, run_of_fours = 0;  // of uneven lengths
  for (int lane = 0; lane < 32; ++lane) {
    const int any = random() % 480;
    run += any % (2 * repeats) == 0;
    run_of_fours += lane % 4 == 0 && any % 3 == 0;
    const int choices[] = {0,
                           lane * stride,
                           lane / repeats * stride,
                           (31 - lane) / repeats * stride,
                           lane % repeats * stride,
                           any,
                           any % repeats * stride,
                           any % 3 == 0 ? any : 0,
                           run * stride,
                           run_of_fours * stride};
    starts[lane] = first + choices[kind];
  }
  // Any number of lanes is absent, and often none.
  const unsigned absent = random() % 2 == 0 ? 0 : random() % 32;
  for (int& start : starts) start = random() % 32 < absent ? kAbsent : start;
  return starts;
}

// A later call mostly repeats the first at an offset, as a stencil does, but not always.
std::vector<int> random_calls(int warps, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<int> all;
  for (int warp = 0; warp < warps; ++warp) {
    const std::vector<int> first = random_starts(random);
    for (int call = 0; call < kCalls; ++call) {
      const int change = call == 0 ? 0 : random() % 6;
      std::vector<int> starts = change == 1 ? random_starts(random) : first;
      for (int& start : starts) start += start == kAbsent ? 0 : 33 * call;
      if (change == 2) starts[random() % 32] = kAbsent;
      if (change == 3) starts[random() % 32] = 7;
      all.insert(all.end(), starts.begin(), starts.end());
    }
  }
  return all;
}

template <class T, int N>
void expect_right_arrays() {
  constexpr int kWarps = 150;
  for (const Way way :
       {Way::global, Way::shared, Way::mixed_memories, Way::one_grouping, Way::two_groupings}) {
    SCOPED_TRACE(testing::Message()
                 << N << " values of " << sizeof(T) << " bytes, way " << int(way));
    const std::vector<int> starts = random_calls(kWarps, 8 * N + int(way));
    std::vector<double> expected(kWarps * kCells);
    for (int at = 0; at < int(starts.size()); ++at) {
      for (int i = 0; i < N && starts[at] != kAbsent; ++i)
        expected[at / 32 / kCalls * kCells + starts[at] + i] +=
            value_of(at % 32, at / 32 % kCalls, i);
    }
    const Buffer<int> device_starts(starts);
    const Buffer<T> sums(expected.size(), 1);
    sums.clear();
    add_arrays<T, N><<<kWarps, 32>>>(device_starts.data(), way, sums.data());
    EXPECT_TRUE(same(as_doubles(sums.to_host()), expected));
  }
}

TEST(WarpAdd, AddsArraysOfAnyLengthAtAnyAlignmentFromAnyLanes) {
  expect_right_arrays<float, 1>();
  expect_right_arrays<float, 2>();
  expect_right_arrays<float, 3>();
  expect_right_arrays<float, 4>();
  expect_right_arrays<float, 9>();
  expect_right_arrays<float, 35>();
}

TEST(WarpAdd, AddsArraysOfEveryType) {
  expect_right_arrays<int, 5>();
  expect_right_arrays<std::int64_t, 2>();
  expect_right_arrays<double, 3>();
  expect_right_arrays<__half, 11>();
  expect_right_arrays<__nv_bfloat16, 2>();
}

// Adding 1 leaves this float as it is, so only lanes that sum their values first can change it.
constexpr float kLarge = 1 << 24;

// Lanes with the same remainder by `groups` share an address. A grouping first sees them all apart.
__global__ void add_ones(float* sums, float* elsewhere, int lanes, int groups, int form) {
  if (threadIdx.x >= lanes) return;
  float* own = sums + 2 * (threadIdx.x % groups);
  if (form == 0) warp_add(own, 1);
  if (form == 1) warp_add(own, {1, 1.0F});
  if (form == 2) {
    warp_grouping grouping;
    grouping.add(elsewhere + threadIdx.x, 1);
    for (int i = 0; i < 20; ++i) grouping.add(own, 1);
  }
}

TEST(WarpAdd, MergesLanesThatShareAnAddress) {
  for (const auto& [lanes, groups] : {std::pair(32, 1), std::pair(32, 4), std::pair(18, 3)}) {
    for (const int form : {0, 1, 2}) {
      const Buffer<float> sums(std::vector<float>(8, kLarge));
      const Buffer<float> elsewhere(std::vector<float>(32));
      add_ones<<<1, 32>>>(sums.data(), elsewhere.data(), lanes, groups, form);
      EXPECT_GE(sums.at(0), kLarge + lanes / groups) << lanes << " lanes, form " << form;
      EXPECT_EQ(elsewhere.at(0), form == 2 ? 1 : 0);
    }
  }
}

__global__ void add_at_two_places(int* near, int* far) {
  warp_add(threadIdx.x % 3 == 0 ? far : near, {1, 2});
}

TEST(HugeWarpAdd, TellsApartAddressesThatDifferOnlyInTheirHighWord) {
  constexpr std::int64_t kApart = std::int64_t{1} << 30;
  if (!gpu_has_free(5 * kApart)) GTEST_SKIP() << "needs 5 GiB";
  const Buffer<int> sums(kApart + 2);
  sums.clear();
  add_at_two_places<<<1, 32>>>(sums.data(), sums.data() + kApart);
  EXPECT_EQ(sums.to_host(0, 2), (std::vector<int>{21, 42}));
  EXPECT_EQ(sums.to_host(kApart, 2), (std::vector<int>{11, 22}));
}

}  // namespace
}  // namespace contend::test
