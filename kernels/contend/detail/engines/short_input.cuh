// The cache of hot keys for an input of a few items per thread. Such a job is all latency, so every
// thread of the GPU takes part, and has its loads under way while the cache is cleared.
#pragma once

#include "contend/detail/engines/hot_cache.cuh"
#include "contend/detail/engines/runs.cuh"
#include "contend/detail/rounding.cuh"

namespace contend::detail {

// Beyond these, wide loads and one larger cache per SM win.
constexpr int kMostShortRows = 4;
// Where an SM holds under 2,048 threads, the longest inputs run in two waves.
constexpr int kShortBlocksPerSm = 2;

// `items` has load(index), and key_of() and amount_of() for what that returns. Keys of `end` or
// more are ignored.
template <class Sum, class Items, class Spill>
CONTEND_HIDDEN __global__ void __launch_bounds__(kCacheThreads)
    add_short_input(Items items, unsigned n, int rows, unsigned end, Spill spill, int slot_bits) {
  const auto index = [&](int row) { return (blockIdx.x * rows + row) * blockDim.x + threadIdx.x; };
  decltype(items.load(0)) loaded[kMostShortRows]{};
#pragma unroll
  for (int row = 0; row < kMostShortRows; ++row) {
    if (row < rows && index(row) < n) loaded[row] = items.load(index(row));
  }
  const HotCache<Sum, Spill, false> cache(slot_bits, end, spill);
  wait_for_previous_kernel();
#pragma unroll
  for (int row = 0; row < kMostShortRows; ++row) {
    if (row == rows) break;
    const unsigned key[] = {index(row) < n ? items.key_of(loaded[row]) : end};
    Sum amount[] = {items.amount_of(loaded[row])};
    if (merge_runs(key, amount) != 0 && key[0] < end) cache.add(key[0], amount[0]);
  }
  cache.flush();
}

inline bool is_short(std::int64_t n, const Device& device) {
  return n <= std::int64_t{kMostShortRows} * kCacheThreads * kShortBlocksPerSm * device.sm_count;
}

template <class Sum, class Items, class Spill>
CONTEND_HIDDEN cudaError_t launch_short(Items items, std::int64_t n, unsigned end, Spill spill,
                                        Start start, const Device& device, cudaStream_t stream) {
  using Cache = HotCache<Sum, Spill, false>;
  // Smaller blocks reach more SMs, and each sends the hot keys to the output once more.
  constexpr std::int64_t kLeastWarps = 16;
  const std::int64_t warp_rows =
      std::max(ceil_div(n, std::int64_t{kWarp} * kShortBlocksPerSm * device.sm_count), kLeastWarps);
  const auto rows = static_cast<int>(ceil_div(warp_rows, kCacheThreads / kWarp));
  const auto threads = static_cast<int>(ceil_div(warp_rows, rows) * kWarp);
  const int bits = Cache::bits_for(2 * rows * threads - 1, device);  // one slot per item, or more
  return launch(add_short_input<Sum, Items, Spill>,
                {ceil_div(n, std::int64_t{rows} * threads), threads, Cache::bytes(bits), start},
                stream, items, static_cast<unsigned>(n), rows, end, spill, bits);
}

}  // namespace contend::detail
