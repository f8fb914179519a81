// The first pass of the partitioned histogram. Each block sorts one tile by the high bits of the
// bin, its bucket, and writes the low bits as 16-bit entries. No step depends on the distribution.
#pragma once

#include "contend/detail/launch.cuh"
#include "contend/detail/read.cuh"

namespace contend::detail {

// A tile's entries of one bucket are a segment. Segments are padded to whole packs, so that the
// second pass reads nothing but aligned vectors.
struct Partition {
  using Pack = Vector<std::uint16_t, 8>;

  static constexpr int kThreads = 512;
  // Larger tiles make longer segments, and leave room for fewer blocks on an SM.
  static constexpr int kItemsPerThread = 32;
  static constexpr int kTileItems = kThreads * kItemsPerThread;
  // Far enough ahead to cover memory's latency, and near enough to stay in the L2 cache.
  static constexpr int kPrefetchBytes = 8 << 20;
  static constexpr int kMostBuckets = 64;
  static constexpr int kTilePacks = kTileItems / 8 + kMostBuckets;

  int low_bits;  // padding entries are 1 << low_bits
  int buckets;
  std::int64_t tiles;
  Pack* packs;                 // [tile][kTilePacks]
  std::uint16_t* starts;       // [bucket, and one for the end][tile]: a segment's first pack
  unsigned long long* totals;  // [bucket]: packs in all tiles; zero beforehand
};

// Where a tile is one bucket, the lanes' runs lie a power of two apart. This spreads them over
// the banks, and keeps packs whole.
__device__ inline unsigned swizzle_entry(unsigned entry) {
  return entry ^ (entry / (Partition::kTileItems / kWarp) % 8 * 8);
}

template <class Sample, class Rule>
__device__ void load_tile_bins(const Sample* samples, std::int64_t n, Rule bin_of,
                               unsigned (&bins)[Partition::kItemsPerThread]) {
  constexpr int N = kItemsPerLoad<Sample>;
  const std::int64_t tile =
      blockIdx.x * std::int64_t{Partition::kTileItems} - misalignment<N>(samples);
  prefetch_tile(samples, n, tile + Partition::kPrefetchBytes / sizeof(Sample),
                Partition::kTileItems);
  if (tile >= 0 && tile + Partition::kTileItems <= n) {
#pragma unroll
    for (int row = 0; row < Partition::kItemsPerThread / N; ++row) {
      const auto vector =
          load_once<N>(samples + tile + (row * Partition::kThreads + threadIdx.x) * N);
#pragma unroll
      for (int i = 0; i < N; ++i) bins[row * N + i] = bin_of(vector.items[i]);
    }
  } else {
#pragma unroll
    for (int i = 0; i < Partition::kItemsPerThread; ++i) {
      const std::int64_t at = tile + i * Partition::kThreads + threadIdx.x;
      bins[i] = at >= 0 && at < n ? bin_of(samples[at]) : bin_of.bins;
    }
  }
}

template <class Sample, class Rule>
__global__ void __launch_bounds__(Partition::kThreads)
    partition_tiles(const Sample* samples, std::int64_t n, Rule bin_of, Partition to) {
  constexpr int kWarps = Partition::kThreads / kWarp;
  // A counter for each bucket and lane, so that no atomic meets a bank conflict.
  __shared__ unsigned cursors[Partition::kMostBuckets][kWarp];
  __shared__ unsigned sizes[Partition::kMostBuckets];  // in packs
  __shared__ Partition::Pack packs[Partition::kTilePacks];
  std::uint16_t* entries = reinterpret_cast<std::uint16_t*>(packs);
  const int lane = threadIdx.x % kWarp;
  const int warp = threadIdx.x / kWarp;
  const unsigned padding = 1U << to.low_bits;

  unsigned bins[Partition::kItemsPerThread];
  load_tile_bins(samples, n, bin_of, bins);
  for (int bucket = warp; bucket < to.buckets; bucket += kWarps) cursors[bucket][lane] = 0;
  __syncthreads();
#pragma unroll
  for (const unsigned bin : bins) {
    if (bin < bin_of.bins) atomicAdd(&cursors[bin >> to.low_bits][lane], 1U);
  }
  __syncthreads();

  // Counts become places: first within a bucket, and then within the tile.
  for (int bucket = warp; bucket < to.buckets; bucket += kWarps) {
    cursors[bucket][lane] = warp_inclusive_sum(cursors[bucket][lane]);
    if (lane == kWarp - 1) sizes[bucket] = (cursors[bucket][lane] + 7) / 8;
  }
  __syncthreads();
  const unsigned low = lane < to.buckets ? sizes[lane] : 0;
  const unsigned high = lane + kWarp < to.buckets ? sizes[lane + kWarp] : 0;
  const unsigned ends = warp_inclusive_sum(low | high << 16);
  const unsigned all_ends = __shfl_sync(kAllLanes, ends, kWarp - 1);
  const unsigned low_start = (ends & 0xFFFF) - low;
  const unsigned high_start = (all_ends & 0xFFFF) + (ends >> 16) - high;
  const unsigned tile_packs = (all_ends & 0xFFFF) + (all_ends >> 16);
  for (int bucket = warp; bucket < to.buckets; bucket += kWarps) {
    const unsigned start = __shfl_sync(kAllLanes, bucket < kWarp ? low_start : high_start, bucket);
    const unsigned end = cursors[bucket][lane] += start * 8;
    const unsigned spare = __shfl_sync(kAllLanes, end, kWarp - 1) + lane;
    if (spare < (start + sizes[bucket]) * 8) entries[swizzle_entry(spare)] = padding;
  }
  __syncthreads();

  // Each cursor stands at the end of its run, and fills it backwards.
#pragma unroll
  for (const unsigned bin : bins) {
    if (bin < bin_of.bins) {
      const unsigned entry = atomicSub(&cursors[bin >> to.low_bits][lane], 1U) - 1;
      entries[swizzle_entry(entry)] = bin & (padding - 1);
    }
  }
  __syncthreads();

  for (unsigned pack = threadIdx.x; pack < tile_packs; pack += Partition::kThreads) {
    to.packs[blockIdx.x * std::int64_t{Partition::kTilePacks} + pack] =
        packs[swizzle_entry(pack * 8) / 8];
  }
  wait_for_previous_kernel();
  if (const int bucket = threadIdx.x; bucket <= to.buckets) {
    // Lane 0's cursor has come down to its bucket's first entry.
    to.starts[bucket * to.tiles + blockIdx.x] =
        bucket < to.buckets ? cursors[bucket][0] / 8 : tile_packs;
    if (bucket < to.buckets && sizes[bucket] != 0) atomicAdd(to.totals + bucket, sizes[bucket]);
  }
}

}  // namespace contend::detail
