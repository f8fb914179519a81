// Selection, a tile a block. Ordered and unordered differ only in how a tile finds its place in
// the output: the first warp calls `post(kept)`, and later `resolve(kept)` gives lane 0 the place.
#pragma once

#include "contend/detail/engines/select_tile.cuh"
#include "contend/detail/launch.cuh"

namespace contend::detail {

// One atomic a tile. Tiles land in the order that they finish.
class PlaceByAtomic {
 public:
  static constexpr bool kSkipsEmptyTiles = true;

  // *count is zero beforehand.
  explicit PlaceByAtomic(std::int64_t* count)
      : count_(reinterpret_cast<unsigned long long*>(count)) {}

  // Relaxed: the counter hands out disjoint ranges, and orders nothing.
  __device__ void post(int kept) {
    if (threadIdx.x == 0) start_ = atomicAdd(count_, kept);
  }

  __device__ std::int64_t resolve(int /*kept*/) const { return static_cast<std::int64_t>(start_); }

 private:
  unsigned long long* count_;
  unsigned long long start_ = 0;
};

template <class Tile, class T, class Predicate, class Place>
CONTEND_HIDDEN __global__ void __launch_bounds__(Tile::kThreads)
    select_tiles(const T* input, std::int64_t n, T* output, Predicate keep, Place place) {
  __shared__ typename Tile::Stage stages[Tile::kWarps];
  __shared__ int warp_counts[Tile::kWarps];
  __shared__ std::int64_t start;
  const int warp = threadIdx.x / kWarp;

  Tile tile;
  const int kept = tile.load_and_test(input, n, blockIdx.x, keep);
  if (threadIdx.x % kWarp == 0) warp_counts[warp] = kept;
  __syncthreads();
  int before = 0;
  int total = 0;
#pragma unroll
  for (int other = 0; other < Tile::kWarps; ++other) {
    if (other == warp) before = total;
    total += warp_counts[other];
  }
  wait_for_previous_kernel();
  if (Place::kSkipsEmptyTiles && total == 0) return;

  // Packing needs no place yet, and hides the wait for one.
  if (warp == 0) place.post(total);
  if (kept > 0) tile.pack(stages[warp]);
  if (warp == 0) {
    const std::int64_t resolved = place.resolve(total);
    if (threadIdx.x == 0) start = resolved;
  }
  __syncthreads();
  Tile::write(stages[warp], kept, input, blockIdx.x, output + start + before);
}

}  // namespace contend::detail
