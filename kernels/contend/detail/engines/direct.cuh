// Global atomics as the plain kernel issues them, with consecutive items in consecutive lanes. A
// warp's atomics on one sector then cost as much as one. It wins where neighbouring items have
// neighbouring keys. Long runs are still merged, and hot keys still go to the cache, if there is
// one.
#pragma once

#include "contend/detail/core/sample.cuh"
#include "contend/detail/core/source.cuh"
#include "contend/detail/engines/runs.cuh"

namespace contend::detail {

// In the place of a HotCache.
template <class Output>
struct NoCache {
  using Sink = Output;
  using Partial = typename Sink::Partial;

  __device__ const Sink& sink() const { return output; }
  __device__ bool has(unsigned) const { return false; }
  __device__ bool takes(unsigned, bool) const { return false; }
  __device__ unsigned watch(unsigned, bool) const { return 0; }
  __device__ bool try_add(unsigned, Partial) const { return false; }
  __device__ void add(unsigned key, Partial amount) const { output(key, amount); }

  Sink output;
};

template <class Source, class Cache>
__device__ void add_item(const Source& source, std::int64_t i, const Cache& cache) {
  const auto item = source.load(i);
  if (const unsigned bin = source.bin_of(item.key); bin < source.bin_of.bins)
    cache.add(bin, Cache::Sink::partial_of(source.value_of(item.value)));
}

// All 32 lanes call it, with consecutive items. It merges their runs. Returns `bin`, or `end` if
// this lane has nothing left to add.
template <class Sink>
__device__ unsigned merge_lanes(unsigned bin, unsigned end, typename Sink::Partial& partial) {
  const unsigned bins[] = {bin};
  typename Sink::Partial partials[] = {partial};
  const bool is_live = merge_runs(bins, partials, typename Sink::Op{}) != 0;
  partial = partials[0];
  return is_live ? bin : end;
}

// How many lanes have a `bin` that is not in the cache, and lies close to one of two others. All 32
// lanes call it.
template <class Cache>
__device__ int lanes_near(unsigned bin, unsigned other, unsigned another, const Cache& cache) {
  constexpr unsigned kNear = 512;
  const auto is_near = [&](unsigned to) { return to != bin && are_near(to, bin, kNear); };
  return __popc(__ballot_sync(kAllLanes, (is_near(other) || is_near(another)) && !cache.has(bin)));
}

// Whether keys that coalesce are quicker in the cache all the same, because they repeat and stay in
// one region. All 32 lanes call it, each with item i and one that comes a little later.
template <class Source, class Cache>
__device__ bool keys_repeat(const Source& source, std::int64_t i, unsigned bin, bool begins_run,
                            unsigned later_bin, const Cache& cache) {
  const unsigned end = source.bin_of.bins;
  const unsigned recent = cache.watch(bin, begins_run && bin < end);
  // Neighbouring keys repeat together, so one group of such lanes may be chance.
  constexpr int kGroups = 3;
  constexpr int kLanes = 12;
  if (__popc(recent & ~(recent << 1)) < kGroups &&
      (__popc(recent) < kLanes || __popc(cache.watch(later_bin, later_bin < end)) < kLanes)) {
    return false;
  }
  constexpr std::int64_t kFarItems = 1 << 16;
  constexpr unsigned kFarBins = 1 << 14;
  const std::int64_t far = i >= kFarItems ? i - kFarItems : min(i + kFarItems, source.n - 1);
  return __any_sync(kAllLanes, are_near(bin, source.bin_of(source.keys[far]), kFarBins));
}

enum class ChunkKeys { coalesce, repeat, scatter };

// One warp's chunk. Its reads of the output overlap. Returns what its last keys were like.
template <class Source, class Cache>
__device__ ChunkKeys add_chunk_directly(const Source& source, std::int64_t chunk,
                                        const Cache& cache) {
  using Sink = typename Cache::Sink;
  constexpr int kItems = Source::kPerLoad * Source::kRows;
  constexpr int kBatch = kItems < 8 ? kItems : 8;
  const unsigned end = source.bin_of.bins;
  // Unless the values are misaligned, the chunk is here because its atomics coalesce.
  const bool is_by_choice = misalignment<Source::kPerLoad>(source.values + chunk) == 0;
  ChunkKeys found{};
#pragma unroll 1
  for (int step = 0; step < kItems; step += kBatch) {
    const std::int64_t own = chunk + step * kWarp + threadIdx.x % kWarp;
    typename Source::Item items[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i) items[i] = source.load(own + i * kWarp);
    unsigned bins[kBatch];
    typename Sink::Partial partials[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      bins[i] = source.bin_of(items[i].key);
      partials[i] = Sink::partial_of(source.value_of(items[i].value));
    }
    const unsigned first = bins[0];
    const bool continues = first == __shfl_up_sync(kAllLanes, first, 1);
    const bool claims =
        !is_by_choice || keys_repeat(source, own, first, !continues, bins[kBatch - 1], cache);
    constexpr int kLanesStillNear = 8;
    const int near = lanes_near(first, __shfl_down_sync(kAllLanes, first, 1),
                                __shfl_down_sync(kAllLanes, first, 5), cache);
    found = claims                    ? ChunkKeys::repeat
            : near >= kLanesStillNear ? ChunkKeys::coalesce
                                      : ChunkKeys::scatter;
    // Short runs cost the atomics less than the shuffles that would merge them.
    constexpr int kLanesInLongRuns = 21;
    if (__popc(__ballot_sync(kAllLanes, continues)) > (is_by_choice ? kLanesInLongRuns : 1)) {
#pragma unroll
      for (int i = 0; i < kBatch; ++i) bins[i] = merge_lanes<Sink>(bins[i], end, partials[i]);
    }

    // Among keys that repeat, a compare-and-swap would often fail.
    const bool tries = !claims || !kUpdatesCollide<typename Sink::Partial>;
    unsigned waiting = 0;  // a bit for each item that the cache has yet to take
    decltype(cache.sink().look_at(0)) seen[kBatch]{};
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      if (bins[i] >= end) continue;
      if (!cache.takes(bins[i], claims)) {
        seen[i] = cache.sink().look_at(bins[i]);
      } else if (tries && cache.try_add(bins[i], partials[i])) {
        bins[i] = end;
      } else {
        waiting |= 1U << i;
      }
    }
    __syncwarp();  // only lanes that are together coalesce
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      if (bins[i] < end && (waiting >> i & 1) == 0)
        cache.sink().improve(bins[i], seen[i], partials[i]);
    }
#pragma unroll 1
    for (; waiting != 0; waiting >>= 1, shift_in(bins), shift_in(partials)) {
      if ((waiting & 1) != 0) cache.add(bins[0], partials[0]);
    }
  }
  return found;
}

// A block adds those of the items [first, first + size) that exist. `size` is whole chunks.
template <class Source, class Sink>
__device__ void add_tile_directly(const Source& source, std::int64_t first, int size, Sink sink) {
  constexpr int kChunk = kWarp * Source::kPerLoad * Source::kRows;
  const NoCache<Sink> no_cache{sink};
  for (std::int64_t chunk = first + threadIdx.x / kWarp * kChunk; chunk < first + size;
       chunk += blockDim.x / kWarp * kChunk) {
    if (chunk >= 0 && chunk + kChunk <= source.n) {
      add_chunk_directly(source, chunk, no_cache);
      continue;
    }
    for (std::int64_t i = max(chunk, std::int64_t{0}) + threadIdx.x % kWarp;
         i < min(chunk + kChunk, source.n); i += kWarp) {
      add_item(source, i, no_cache);
    }
  }
}

}  // namespace contend::detail
