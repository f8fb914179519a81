// Global atomics behind a cache of hot keys, with runs merged. It takes any operation and any
// number of cells, and needs no temporary storage. It wins on any skew, and on uniform keys it
// matches plain atomics.
#pragma once

#include "contend/detail/core/sample.cuh"
#include "contend/detail/core/source.cuh"
#include "contend/detail/engines/direct.cuh"
#include "contend/detail/engines/hot_cache.cuh"
#include "contend/detail/engines/slices.cuh"

namespace contend::detail {

// Whether most keys lie close to those of the next few items, and are not in the cache.
template <int N, class Cache>
__device__ bool would_coalesce(const unsigned (&bins)[N], const Cache& cache) {
  constexpr int kMostLanes = 20;
  // At odd distances. Streams that take turns in twos or fours stay together in wide loads too.
  return !cache.holds_all() &&
         lanes_near(bins[0], bins[1], __shfl_down_sync(kAllLanes, bins[1], 1), cache) >= kMostLanes;
}

// One warp's chunk, with wide loads. If it must or had better be added directly, this adds nothing,
// and returns false. It looks at the keys for that only if `looks`.
template <class Source, class Cache>
__device__ bool add_chunk(const Source& source, std::int64_t chunk, const Cache& cache,
                          bool looks) {
  using Sink = typename Cache::Sink;
  constexpr int N = Source::kPerLoad;
  const unsigned end = source.bin_of.bins;
  if (misalignment<N>(source.values + chunk) != 0) return false;
  Vector<typename Source::Key, N> keys[Source::kRows];
  Vector<typename Source::Value, N> values[Source::kRows];
#pragma unroll
  for (int row = 0; row < Source::kRows; ++row) {
    const std::int64_t first = chunk + (row * kWarp + threadIdx.x % kWarp) * N;
    keys[row] = load_once<N>(source.keys + first);
    values[row] = load_once<N>(source.values + first);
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
      if (sizeof(typename Source::Key) >= 4 && looks && would_coalesce(bins, cache)) return false;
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
  }
  return true;
}

// The whole grid calls it, with the dynamic shared memory of plan_cache().
template <class Source, class Sink>
__device__ void reduce_through_cache(const Source& source, Sink sink, int slot_bits) {
  HotCache<Sink> cache(slot_bits, source.bin_of.bins, sink);
  cache.wait_for_output();
  // The next few chunks are probably like the last.
  constexpr unsigned kChunksPerLook = 8;
  unsigned chunks = 0;
  bool is_direct = false;
  share_chunks<Source::kPerLoad, Source::kRows>(
      source.keys, source.n,
      [&](std::int64_t chunk) {
        if (!is_direct)
          is_direct = !add_chunk(source, chunk, cache, chunks++ % kChunksPerLook == 0);
        if (__builtin_expect(is_direct, false)) {
          const ChunkKeys keys = add_chunk_directly(source, chunk, cache);
          is_direct = keys == ChunkKeys::coalesce;
          chunks = keys == ChunkKeys::repeat ? 1 : 0;  // with 0, the next one gets a look
        }
      },
      [&](std::int64_t i) { add_item(source, i, cache); });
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

// One block per SM, with fewer threads if the input would not otherwise spread evenly over them.
// With `samples`, the blocks suit sample_keys() too.
template <class Sink, class Source>
CachePlan plan_cache(const Source& source, bool samples, const Device& device) {
  const std::int64_t n = source.n;
  // A block's share must also fit 32-bit counters.
  const std::int64_t blocks = std::max<std::int64_t>(device.sm_count, ceil_div(n, INT32_MAX));
  const std::int64_t warps = ceil_div(n, blocks * Source::kRows * Source::kPerLoad * kWarp);
  const std::int64_t rounds = ceil_div(warps, kCacheThreads / kWarp);
  const auto threads = static_cast<int>(ceil_div(warps, rounds) * kWarp);
  // Only keys that repeat need a slot.
  constexpr std::int64_t kItemsPerSlot = 2;
  std::int64_t slots = n / blocks / kItemsPerSlot;
  // It is worth a few more to hold the whole output.
  const std::int64_t bins = source.bin_of.bins;
  if (bins <= 4 * slots) slots = std::max(slots, 2 * bins - 1);
  const int bits = HotCache<Sink>::bits_for(slots, device);
  const std::size_t bytes = HotCache<Sink>::bytes(bits);
  if (!samples) return {{blocks, threads, bytes}, bits};
  return {{blocks, kCacheThreads, std::max<std::size_t>(bytes, kSampleBytes)}, bits};
}

template <class Source, class Sink>
CONTEND_HIDDEN cudaError_t launch_cached(const Source& source, Sink sink, Slicing slicing,
                                         Start start, const Device& device, cudaStream_t stream) {
  auto [grid, slot_bits] = plan_cache<Sink>(source, slicing.slices > 1, device);
  grid.start = start;
  return launch(reduce_in_slices<Source, Sink>, grid, stream, source, sink, slot_bits, slicing,
                SampleScale(sizeof(*sink.cells), device));
}

}  // namespace contend::detail
