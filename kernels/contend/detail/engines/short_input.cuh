// The cache of hot keys for an input of a few items per thread. Such a job is all latency, so every
// thread of the GPU takes part, and has its loads under way while the cache is cleared.
#pragma once

#include "contend/detail/engines/cached.cuh"
#include "contend/detail/rounding.cuh"

namespace contend::detail {

// Beyond these, wide loads and one larger cache per SM win.
constexpr int kMostShortRows = 4;
// Where an SM holds under 2,048 threads, the longest inputs run in two waves.
constexpr int kShortBlocksPerSm = 2;

template <class Source, class Sink>
CONTEND_HIDDEN __global__ void __launch_bounds__(kCacheThreads)
    reduce_short_input(Source source, Sink sink, int rows, int slot_bits) {
  const auto n = static_cast<unsigned>(source.n);
  const auto index = [&](int row) { return (blockIdx.x * rows + row) * blockDim.x + threadIdx.x; };
  typename Source::Item loaded[kMostShortRows]{};
#pragma unroll
  for (int row = 0; row < kMostShortRows; ++row) {
    if (row < rows && index(row) < n) loaded[row] = source.load(index(row));
  }
  HotCache<Sink, false> cache(slot_bits, source.bin_of.bins, sink);
  release_next_kernel();  // for the rounding of 16-bit sums
  cache.wait_for_output();
#pragma unroll
  for (int row = 0; row < kMostShortRows; ++row) {
    if (row == rows) break;
    const unsigned end = source.bin_of.bins;
    unsigned bin = end;
    typename Sink::Partial partial = 0;
    if (index(row) < n) {
      bin = source.bin_of(loaded[row].key);
      partial = Sink::partial_of(source.value_of(loaded[row].value));
    }
    bin = merge_lanes<Sink>(bin, end, partial);
    if (bin < end) cache.add(bin, partial);
  }
  cache.flush();
}

inline bool is_short(std::int64_t n, const Device& device) {
  return n <= std::int64_t{kMostShortRows} * kCacheThreads * kShortBlocksPerSm * device.sm_count;
}

template <class Source, class Sink>
CONTEND_HIDDEN cudaError_t launch_short(const Source& source, Sink sink, Start start,
                                        const Device& device, cudaStream_t stream) {
  using Cache = HotCache<Sink, false>;
  const std::int64_t n = source.n;
  // Smaller blocks reach more SMs, and each sends the hot keys to the output once more.
  constexpr std::int64_t kLeastWarps = 16;
  const std::int64_t warp_rows =
      std::max(ceil_div(n, std::int64_t{kWarp} * kShortBlocksPerSm * device.sm_count), kLeastWarps);
  const auto rows = static_cast<int>(ceil_div(warp_rows, kCacheThreads / kWarp));
  const auto threads = static_cast<int>(ceil_div(warp_rows, rows) * kWarp);
  const int bits = Cache::bits_for(2 * rows * threads - 1, device);  // one slot per item, or more
  return launch(reduce_short_input<Source, Sink>,
                {ceil_div(n, std::int64_t{rows} * threads), threads, Cache::bytes(bits), start},
                stream, source, sink, rows, bits);
}

}  // namespace contend::detail
