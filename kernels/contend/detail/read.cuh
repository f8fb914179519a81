// Reads an array at the speed of memory: wide loads, several in flight for each thread.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "contend/detail/warp.cuh"

namespace contend::detail {

// `Items` is a pointer, or a random-access iterator.
template <class Items>
struct ItemType {
  using Type = std::remove_cv_t<typename Items::value_type>;
};
template <class T>
struct ItemType<T*> {
  using Type = std::remove_cv_t<T>;
};
template <class Items>
using ItemOf = typename ItemType<Items>::Type;

template <class Items>
using IfIterator = std::enable_if_t<!std::is_pointer_v<Items>>;

template <class T, int N>
struct alignas(N == 1 ? alignof(T) : sizeof(T) * N) Vector {
  T items[N];
};

// Drops the first item, and appends `last`. A loop that is not unrolled can so walk through an
// array in registers. That keeps the code short, which counts where it runs only once.
template <class T, int N>
__device__ void shift_in(T (&items)[N], T last = {}) {
#pragma unroll
  for (int i = 1; i < N; ++i) items[i - 1] = items[i];
  items[N - 1] = last;
}

// One load instruction, marked as data that is read once, so that it leaves the cache first. With
// several readers it is left in the L2 cache for the others.
template <int N, int kReaders = 1, class T>
__device__ Vector<T, N> load_once(const T* aligned) {
  using V = Vector<T, N>;
  V vector;
  const auto load_as = [&](auto word) {
    const auto* source = reinterpret_cast<const decltype(word)*>(aligned);
    word = kReaders == 1 ? __ldcs(source) : __ldcg(source);
    memcpy(&vector, &word, sizeof(V));
  };
  if constexpr (sizeof(V) == 16 && alignof(V) == 16) {
    load_as(uint4{});
  } else if constexpr (sizeof(V) == 8 && alignof(V) == 8) {
    load_as(uint2{});
  } else if constexpr (sizeof(V) == 4 && alignof(V) == 4) {
    load_as(unsigned{});
  } else {
    vector = *reinterpret_cast<const V*>(aligned);
  }
  return vector;
}

// How many items lie between the last boundary of an N-item vector and `items`.
template <int N, class T>
__host__ __device__ int misalignment(const T* items) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(items) / sizeof(T) % N);
}

template <int N, class Items>
__device__ Vector<ItemOf<Items>, N> load_each(Items items) {
  Vector<ItemOf<Items>, N> vector;
#pragma unroll
  for (int i = 0; i < N; ++i) vector.items[i] = items[i];
  return vector;
}

// An iterator has no wide loads, no alignment and nothing to prefetch.
template <int N, int kReaders = 1, class Items, class = IfIterator<Items>>
__device__ Vector<ItemOf<Items>, N> load_once(Items items) {
  return load_each<N>(items);
}

template <int N, class Items, class = IfIterator<Items>>
__host__ __device__ int misalignment(Items) {
  return 0;
}

template <class Items, class = IfIterator<Items>>
__device__ void prefetch_tile(Items, std::int64_t, std::int64_t, int) {}

// At any alignment.
template <int N, class Items>
__device__ Vector<ItemOf<Items>, N> load_any(Items items) {
  return misalignment<N>(items) == 0 ? load_once<N>(items) : load_each<N>(items);
}

// From sm_90, starts bringing items [first, first + count) into the L2 cache, if they all exist.
// Memory then stays busy while blocks compute or wait. The whole block may call it.
template <class T>
__device__ void prefetch_tile([[maybe_unused]] const T* items, [[maybe_unused]] std::int64_t n,
                              [[maybe_unused]] std::int64_t first, [[maybe_unused]] int count) {
#if __CUDA_ARCH__ >= 900
  if (threadIdx.x != 0 || first + count > n || !__isGlobal(items)) return;
  // The instruction takes multiples of 16 bytes.
  const std::size_t start = __cvta_generic_to_global(items + first) / 16 * 16;
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(start),
               "r"(static_cast<unsigned>(count * sizeof(T) / 16 * 16)));
#endif
}

// Starts bringing one cache line into the L2 cache.
__device__ inline void prefetch_line(const void* address) {
  asm volatile("prefetch.L2 [%0];" ::"l"(address));
}

// More loads in flight hide more latency, and take more registers.
constexpr int kLoadsInFlight = 4;

template <class T>
constexpr int kItemsPerLoad = 16 / sizeof(T);

// Shares n `items` among the grid. A whole warp calls `on_chunk(first)` for each chunk of kRows
// aligned vectors of N items per lane. The few items before and after those go to `on_item(i)`.
// With several teams, a block is in team blockIdx.x % kTeams, and each team gets all the items.
template <int N, int kRows, int kTeams = 1, class Items, class OnChunk, class OnItem>
__device__ void share_chunks(Items items, std::int64_t n, OnChunk on_chunk, OnItem on_item) {
  constexpr int kChunk = kWarp * N * kRows;
  const std::int64_t thread = blockIdx.x / kTeams * std::int64_t{blockDim.x} + threadIdx.x;
  const std::int64_t threads = std::int64_t{gridDim.x / kTeams} * blockDim.x;
  const std::int64_t head = min(std::int64_t{(N - misalignment<N>(items)) % N}, n);
  const std::int64_t body = (n - head) / kChunk * kChunk;
  for (std::int64_t at = thread / kWarp * kChunk; at < body; at += threads / kWarp * kChunk)
    on_chunk(head + at);
  // The last threads take these, since they have the least else to do.
  for (std::int64_t i = threads - 1 - thread; i < n - body; i += threads) {
    on_item(i < head ? i : i + body);
  }
}

// The same, with the loads. Whole warps call `on_vector(vector, row)` together, with neighbouring
// vectors in neighbouring lanes. The other items go to `on_item(item)`.
template <int kTeams = 1, class Items, class OnVector, class OnItem>
__device__ void read_vectors(Items items, std::int64_t n, OnVector on_vector, OnItem on_item) {
  constexpr int N = kItemsPerLoad<ItemOf<Items>>;
  const Items own = items + threadIdx.x % kWarp * N;
  const auto on_chunk = [&](std::int64_t first) {
    Vector<ItemOf<Items>, N> rows[kLoadsInFlight];
#pragma unroll
    for (int row = 0; row < kLoadsInFlight; ++row)
      rows[row] = load_once<N, kTeams>(own + first + row * kWarp * N);
#pragma unroll
    for (int row = 0; row < kLoadsInFlight; ++row) on_vector(rows[row], row);
  };
  share_chunks<N, kLoadsInFlight, kTeams>(items, n, on_chunk,
                                          [&](std::int64_t i) { on_item(items[i]); });
}

template <class Items, class OnItem>
__device__ void read_items(Items items, std::int64_t n, OnItem on_item) {
  using T = ItemOf<Items>;
  const auto on_vector = [&](const Vector<T, kItemsPerLoad<T>>& vector, int) {
#pragma unroll
    for (int i = 0; i < kItemsPerLoad<T>; ++i) on_item(vector.items[i]);
  };
  read_vectors(items, n, on_vector, on_item);
}

}  // namespace contend::detail
