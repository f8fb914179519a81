// The first pass of a partitioned job: a block's counting sort of one tile, in shared memory. No
// step depends on the distribution.
#pragma once

#include "contend/detail/engines/partition.cuh"
#include "contend/detail/launch.cuh"

namespace contend::detail {

// Far enough ahead to cover memory's latency, and near enough to stay in the L2 cache.
constexpr int kPartitionPrefetchBytes = 8 << 20;

template <class Layout, int kThreads>
class TileSorter {
 public:
  // The whole block calls it. It leaves out items whose bin is `end` or more, and tells the others'
  // places to `on_place(item, entry)`. Returns the number of packs.
  template <int N, class OnPlace>
  __device__ unsigned sort(const unsigned (&bins)[N], unsigned end, const Layout& to,
                           OnPlace on_place) {
    for (int bucket = warp(); bucket < to.buckets; bucket += kWarps) cursors_[bucket][lane()] = 0;
    __syncthreads();
#pragma unroll
    for (const unsigned bin : bins) {
      if (bin < end) atomicAdd(&cursors_[bin >> to.low_bits][lane()], 1U);
    }
    __syncthreads();
    const unsigned tile_packs = turn_counts_into_places(to);
    __syncthreads();
    // Each cursor stands at the end of its run, and fills it backwards.
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (bins[i] < end) {
        const unsigned entry =
            swizzle(atomicSub(&cursors_[bins[i] >> to.low_bits][lane()], 1U) - 1);
        entries()[entry] = bins[i] & (to.width() - 1);
        on_place(i, entry);
      }
    }
    __syncthreads();
    return tile_packs;
  }

  // Copies out an array in shared memory whose items sort() has placed.
  template <class Pack>
  __device__ static void copy_out(const Pack* sorted, unsigned tile_packs, std::int64_t tile,
                                  Pack* packs) {
    for (unsigned pack = threadIdx.x; pack < tile_packs; pack += kThreads) {
      packs[tile * Layout::kTilePacks + pack] = sorted[swizzle(pack * kPackItems) / kPackItems];
    }
  }

  // The kernel before this one may still be clearing the index.
  __device__ void publish(unsigned tile_packs, std::int64_t tile, const Layout& to) const {
    copy_out(packs_, tile_packs, tile, to.packs);
    wait_for_previous_kernel();
    if (const int bucket = threadIdx.x; bucket <= to.buckets) {
      // Lane 0's cursor has come down to its bucket's first entry.
      to.starts[bucket * to.tiles + tile] =
          bucket < to.buckets ? cursors_[bucket][0] / kPackItems : tile_packs;
      if (bucket < to.buckets && sizes_[bucket] != 0) atomicAdd(to.totals + bucket, sizes_[bucket]);
    }
  }

 private:
  static constexpr int kWarps = kThreads / kWarp;
  static constexpr unsigned kPackItems = Layout::kPackItems;

  __device__ static int lane() { return threadIdx.x % kWarp; }
  __device__ static int warp() { return threadIdx.x / kWarp; }
  __device__ std::uint16_t* entries() { return reinterpret_cast<std::uint16_t*>(packs_); }

  // Where a tile is one bucket, the lanes' runs lie a power of two apart. This spreads them over
  // the banks, and keeps packs whole.
  __device__ static unsigned swizzle(unsigned entry) {
    return entry ^ (entry / (Layout::kTileItems / kWarp) % 8 * 8);
  }

  // First within a bucket, and then within the tile. It also writes the padding.
  __device__ unsigned turn_counts_into_places(const Layout& to) {
    for (int bucket = warp(); bucket < to.buckets; bucket += kWarps) {
      cursors_[bucket][lane()] = warp_inclusive_sum(cursors_[bucket][lane()]);
      if (lane() == kWarp - 1)
        sizes_[bucket] = (cursors_[bucket][lane()] + kPackItems - 1) / kPackItems;
    }
    __syncthreads();
    const unsigned low = lane() < to.buckets ? sizes_[lane()] : 0;
    const unsigned high = lane() + kWarp < to.buckets ? sizes_[lane() + kWarp] : 0;
    const unsigned ends = warp_inclusive_sum(low | high << 16);
    const unsigned all_ends = __shfl_sync(kAllLanes, ends, kWarp - 1);
    const unsigned low_start = (ends & 0xFFFF) - low;
    const unsigned high_start = (all_ends & 0xFFFF) + (ends >> 16) - high;
    for (int bucket = warp(); bucket < to.buckets; bucket += kWarps) {
      const unsigned start =
          __shfl_sync(kAllLanes, bucket < kWarp ? low_start : high_start, bucket);
      const unsigned end = cursors_[bucket][lane()] += start * kPackItems;
      const unsigned spare = __shfl_sync(kAllLanes, end, kWarp - 1) + lane();
      if (spare < (start + sizes_[bucket]) * kPackItems) entries()[swizzle(spare)] = to.width();
    }
    return (all_ends & 0xFFFF) + (all_ends >> 16);
  }

  // A counter for each bucket and lane, so that no atomic meets a bank conflict.
  unsigned cursors_[kMostBuckets][kWarp];
  unsigned sizes_[kMostBuckets];  // in packs
  typename Layout::Pack packs_[Layout::kTilePacks];
};

}  // namespace contend::detail
