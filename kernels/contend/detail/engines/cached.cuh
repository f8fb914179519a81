// Global atomics behind a cache of hot keys, with runs merged. It takes any operation and any
// number of cells, and needs no temporary storage. It wins on any skew, and on uniform keys it
// matches plain atomics.
#pragma once

#include "contend/detail/core/sample.cuh"
#include "contend/detail/core/source.cuh"
#include "contend/detail/engines/hot_cache.cuh"
#include "contend/detail/engines/runs.cuh"
#include "contend/detail/engines/slices.cuh"

namespace contend::detail {

// All 32 lanes call it, with neighbouring items.
template <class Source, class Cache>
__device__ void add_lane_items(const Source& source, const typename Source::Item& item,
                               bool is_real, const Cache& cache) {
  using Sink = typename Cache::Sink;
  unsigned bin[] = {source.bin_of.bins};
  typename Sink::Partial partial[] = {0};
  if (is_real) {
    bin[0] = source.bin_of(item.key);
    partial[0] = Sink::partial_of(source.value_of(item.value));
  }
  if (merge_runs(bin, partial, typename Sink::Op{}) != 0 && bin[0] < source.bin_of.bins)
    cache.add(bin[0], partial[0]);
}

// Whether most keys pass through the cache, and lie close to those of the next few items. A warp's
// atomics on one sector cost as much as one, but only if its lanes have consecutive items.
template <int N, class Cache>
__device__ bool would_coalesce(const unsigned (&bins)[N], const Cache& cache) {
  constexpr unsigned kNear = 32;
  constexpr int kLeastLanes = 20;
  const auto is_near = [&](unsigned bin) {
    return bin != bins[0] && bin - bins[0] + kNear <= 2 * kNear;
  };
  // At odd distances. Streams that take turns in twos or fours stay together in wide loads too.
  const bool near = is_near(__shfl_down_sync(kAllLanes, bins[1], 1)) || is_near(bins[N - 1]);
  return __popc(__ballot_sync(kAllLanes, near && cache.passes_on(bins[0]))) >= kLeastLanes;
}

// One warp's chunk, with wide loads.
template <class Source, class Cache>
__device__ void add_chunk(const Source& source, std::int64_t chunk, const Cache& cache) {
  using Sink = typename Cache::Sink;
  constexpr int N = Source::kPerLoad;
  const unsigned end = source.bin_of.bins;
  Vector<typename Source::Key, N> keys[Source::kRows];
  Vector<typename Source::Value, N> values[Source::kRows];
#pragma unroll
  for (int row = 0; row < Source::kRows; ++row) {
    const std::int64_t first = chunk + (row * kWarp + threadIdx.x % kWarp) * N;
    keys[row] = load_once<N>(source.keys + first);
    values[row] = load_any<N>(source.values + first);
  }
  bool uses_spares = false;
#pragma unroll
  for (int row = 0; row < Source::kRows; ++row) {
    unsigned bins[N];
    typename Sink::Partial partials[N];
#pragma unroll
    for (int i = 0; i < N; ++i) {
      bins[i] = source.bin_of(keys[row].items[i]);
      partials[i] = Sink::partial_of(source.value_of(values[row].items[i]));
    }
    if (row == 0) {
      if (sizeof(typename Source::Key) >= 4 && would_coalesce(bins, cache)) break;
      uses_spares = cache.needs_spares(bins, end);
    }
    // The hardware merges a warp's adds of the constant 1, wherever the equal keys are.
    const bool has_run = bins[0] == bins[1] || (N > 2 && bins[N / 2 - 1] == bins[N / 2]);
    if (Source::kCounts && !uses_spares && !__any_sync(kAllLanes, has_run)) {
      cache.template add_each<false>(bins, partials, kAllLanes, end);
    } else if (const unsigned live = merge_runs(bins, partials, typename Sink::Op{}); uses_spares) {
      cache.template add_each<true>(bins, partials, live, end);
    } else {
      cache.template add_each<false>(bins, partials, live, end);
    }
    if (row == Source::kRows - 1) return;
  }

  // The chunk again, from the L1 cache, with consecutive items in consecutive lanes.
  constexpr int kBatch = 4;
#pragma unroll 1
  for (int step = 0; step < N * Source::kRows; step += kBatch) {
    typename Source::Item items[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i)
      items[i] = source.load(chunk + (step + i) * kWarp + threadIdx.x % kWarp);
#pragma unroll
    for (const auto& item : items) add_lane_items(source, item, true, cache);
  }
}

// The whole grid calls it, with the dynamic shared memory of plan_cache().
template <class Source, class Sink>
__device__ void reduce_through_cache(const Source& source, Sink sink, int slot_bits) {
  // Values that ascend or descend then reach a cell in mixed order, so that few of them win.
  constexpr bool kFromBothEnds = std::is_same_v<typename Sink::Op, Highest>;
  const HotCache<Sink> cache(slot_bits, source.bin_of.bins, sink);
  wait_for_previous_kernel();
  share_chunks<Source::kPerLoad, Source::kRows, 1, kFromBothEnds>(
      source.keys, source.n, [&](std::int64_t chunk) { add_chunk(source, chunk, cache); },
      [&](std::int64_t i) {
        const auto item = source.load(i);
        if (const unsigned bin = source.bin_of(item.key); bin < source.bin_of.bins)
          cache.add(bin, Sink::partial_of(source.value_of(item.value)));
      });
  cache.flush();
}

template <class Source, class Sink>
CONTEND_HIDDEN __global__ void __launch_bounds__(kCacheThreads, 1)
    reduce_in_slices(Source source, Sink sink, int slot_bits, Slicing slicing, SampleScale scale) {
  using Rule = decltype(source.bin_of);
  const unsigned bins = source.bin_of.bins;
  unsigned each = bins;
  if (slicing.slices > 1 &&
      sample_keys<kCacheThreads>(source, scale, dynamic_shared<unsigned>()).strays() >=
          slicing.least_strays) {
    each = slicing.bins_of(bins);
  }
  for (unsigned first = 0; first < bins; first += each) {
    if (first > 0) __syncthreads();
    const Slice<Rule> slice{source.bin_of, first, min(each, bins - first)};
    if (each < bins) prefetch_slice(sink.cells + first, slice.bins);
    reduce_through_cache(source.with_rule(slice), sink.from(first), slot_bits);
  }
}

struct CachePlan {
  Grid grid;
  int bits;
};

// One block per SM, with fewer threads if the input would not otherwise spread over all of them.
// With `samples`, the blocks suit sample_keys() too.
template <class Source, class Sink>
CachePlan plan_cache(std::int64_t n, bool samples, const Device& device) {
  // A block's share must also fit 32-bit counters.
  const std::int64_t blocks = std::max<std::int64_t>(device.sm_count, ceil_div(n, INT32_MAX));
  const std::int64_t warps = ceil_div(n, blocks * Source::kRows * Source::kPerLoad * kWarp);
  const auto threads = static_cast<int>(std::min<std::int64_t>(warps * kWarp, kCacheThreads));
  // Only keys that repeat need a slot.
  constexpr std::int64_t kItemsPerSlot = 2;
  const int bits = HotCache<Sink>::bits_for(n / blocks / kItemsPerSlot, device);
  const std::size_t bytes = HotCache<Sink>::bytes(bits);
  if (!samples) return {{blocks, threads, bytes}, bits};
  return {{blocks, kCacheThreads, std::max<std::size_t>(bytes, kSampleBytes)}, bits};
}

template <class Source, class Sink>
CONTEND_HIDDEN cudaError_t launch_cached(const Source& source, Sink sink, Slicing slicing,
                                         Start start, const Device& device, cudaStream_t stream) {
  auto [grid, slot_bits] = plan_cache<Source, Sink>(source.n, slicing.slices > 1, device);
  grid.start = start;
  return launch(reduce_in_slices<Source, Sink>, grid, stream, source, sink, slot_bits, slicing,
                SampleScale(sizeof(*sink.cells), device));
}

}  // namespace contend::detail
