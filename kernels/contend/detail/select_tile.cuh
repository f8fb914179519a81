// Selection by tiles: a block holds a tile in registers, ranks what it keeps, asks once where its
// output goes, and writes it in full lines. Only the asking differs between ordered and unordered.
#pragma once

#include "contend/detail/launch.cuh"
#include "contend/detail/read.cuh"

namespace contend::detail {

// A warp owns kRows consecutive rows of 32 vectors.
template <class T, int kThreads_, int kRows_>
struct SelectTile {
  static constexpr int kThreads = kThreads_;
  static constexpr int kRows = kRows_;
  static constexpr int kWarps = kThreads / kWarp;
  // At most 4, so that a row's count fits a byte and one warp scan ranks a group of four rows.
  static constexpr int kPerLoad = sizeof(T) != alignof(T) || sizeof(T) > 8 ? 1
                                  : sizeof(T) == 8                         ? 2
                                                                           : 4;
  static constexpr int kGroupRows = 4;
  static constexpr int kGroups = kRows / kGroupRows;
  static constexpr int kRowItems = kWarp * kPerLoad;
  static constexpr int kItems = kWarps * kRows * kRowItems;
  // Wider items fill whole sectors by themselves, and go straight to the output.
  static constexpr bool kStaged = sizeof(T) <= 16;
  static_assert(kRows % kGroupRows == 0 && kRows * kPerLoad <= 32);

  // Tiles start on a vector's boundary, so the first may begin before the input does.
  static std::int64_t count(const T* input, std::int64_t n) {
    return ceil_div(n + misalignment<kPerLoad>(input), kItems);
  }
};

// Loads this thread's part of the block's tile. Returns a bit for each item that is kept.
template <class Tile, class T, class Predicate>
__device__ unsigned load_and_test(const T* input, std::int64_t n, Predicate& keep,
                                  Vector<T, Tile::kPerLoad> (&rows)[Tile::kRows]) {
  constexpr int N = Tile::kPerLoad;
  const std::int64_t tile = blockIdx.x * std::int64_t{Tile::kItems} - misalignment<N>(input);
  const std::int64_t first =
      tile + threadIdx.x / kWarp * (Tile::kRows * Tile::kRowItems) + threadIdx.x % kWarp * N;
  unsigned kept = 0;
  if (tile >= 0 && tile + Tile::kItems <= n) {
#pragma unroll
    for (int row = 0; row < Tile::kRows; ++row) {
      rows[row] = load_once<N>(input + first + row * Tile::kRowItems);
    }
#pragma unroll
    for (int i = 0; i < Tile::kRows * N; ++i) {
      if (keep(rows[i / N].items[i % N])) kept |= 1U << i;
    }
  } else {
#pragma unroll
    for (int i = 0; i < Tile::kRows * N; ++i) {
      const std::int64_t at = first + i / N * Tile::kRowItems + i % N;
      if (at < 0 || at >= n) continue;
      rows[i / N].items[i % N] = input[at];
      if (keep(rows[i / N].items[i % N])) kept |= 1U << i;
    }
  }
  return kept;
}

// Writes the kept items of one group of a warp's rows to `to`, in order. Returns how many.
template <class Tile, class T>
__device__ int compact_group(const Vector<T, Tile::kPerLoad>* rows, unsigned kept, T* to) {
  constexpr int N = Tile::kPerLoad;
  unsigned counts = 0;  // a byte a row
#pragma unroll
  for (int row = 0; row < Tile::kGroupRows; ++row) {
    counts |= __popc(kept >> (row * N) & ((1U << N) - 1)) << (8 * row);
  }
  const unsigned through = warp_inclusive_sum(counts);
  const unsigned totals = __shfl_sync(kAllLanes, through, kWarp - 1);
  int row_start = 0;
#pragma unroll
  for (int row = 0; row < Tile::kGroupRows; ++row) {
    int at = row_start + ((through - counts) >> (8 * row) & 0xFF);
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (kept >> (row * N + i) & 1) to[at++] = rows[row].items[i];
    }
    row_start += totals >> (8 * row) & 0xFF;
  }
  return row_start;
}

// The first warp calls `place(kept in this tile)` together, and gets the tile's place in `output`.
template <class Tile, class T, class Predicate, class Place>
__global__ void __launch_bounds__(Tile::kThreads)
    select_tiles(const T* input, std::int64_t n, T* output, Predicate keep, Place place, int ahead) {
  constexpr int kStageItems = Tile::kStaged ? Tile::kGroupRows * Tile::kRowItems : 1;
  __shared__ std::int64_t warp_slots[Tile::kWarps];  // each warp's count, and then its place
  __shared__ alignas(T) unsigned char stages[Tile::kWarps][kStageItems * sizeof(T)];
  const int lane = threadIdx.x % kWarp;
  const int warp = threadIdx.x / kWarp;

  if (ahead) prefetch_tile(input, n, blockIdx.x * std::int64_t{Tile::kItems} + ahead, Tile::kItems);
  Vector<T, Tile::kPerLoad> rows[Tile::kRows];
  const unsigned kept = load_and_test<Tile>(input, n, keep, rows);
  const int warp_kept = warp_sum(__popc(kept));
  if (lane == 0) warp_slots[warp] = warp_kept;
  __syncthreads();
  if (warp == 0) {
    const int own = lane < Tile::kWarps ? static_cast<int>(warp_slots[lane]) : 0;
    const int through = warp_inclusive_sum(own);
    const std::int64_t start = place(__shfl_sync(kAllLanes, through, kWarp - 1));
    if (lane < Tile::kWarps) warp_slots[lane] = start + through - own;
  }
  __syncthreads();
  if (warp_kept == 0) return;

  T* to = output + warp_slots[warp];
#pragma unroll
  for (int group = 0; group < Tile::kGroups; ++group) {
    const auto* group_rows = rows + group * Tile::kGroupRows;
    const unsigned group_kept = kept >> (group * Tile::kGroupRows * Tile::kPerLoad);
    if constexpr (Tile::kStaged) {
      T* stage = reinterpret_cast<T*>(stages[warp]);
      const int size = compact_group<Tile>(group_rows, group_kept, stage);
      __syncwarp();
      // Lanes line up with the output's own alignment, so that a store covers whole sectors.
      for (int i = lane - misalignment<kWarp>(to); i < size; i += kWarp) {
        if (i >= 0) to[i] = stage[i];
      }
      __syncwarp();
      to += size;
    } else {
      to += compact_group<Tile>(group_rows, group_kept, to);
    }
  }
}

// One atomic for each tile. Tiles land in whatever order they finish.
struct PlaceByAtomic {
  std::int64_t* count;

  __device__ std::int64_t operator()(int kept) const {
    wait_for_previous_kernel();
    unsigned long long start = 0;
    // Relaxed: the counter hands out disjoint ranges, and orders nothing.
    if (threadIdx.x == 0 && kept > 0) {
      start = atomicAdd(reinterpret_cast<unsigned long long*>(count), kept);
    }
    return static_cast<std::int64_t>(__shfl_sync(kAllLanes, start, 0));
  }
};

}  // namespace contend::detail
