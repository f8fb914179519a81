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
    own_cursors() = {};
    const unsigned columns = (1U << to.column_bits) - 1;
    const auto cursor_of = [&](unsigned bin) {
      return cursors_ + ((bin >> to.low_bits << to.column_bits) | (threadIdx.x & columns));
    };
    __syncthreads();
#pragma unroll
    for (const unsigned bin : bins) {
      if (bin < end) atomicAdd(cursor_of(bin), 1U);
    }
    __syncthreads();
    const unsigned tile_packs = turn_counts_into_places(to);
    __syncthreads();
    // Each cursor stands at the end of its run, and fills it backwards.
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (bins[i] < end) {
        const unsigned entry = swizzle(atomicSub(cursor_of(bins[i]), 1U) - 1);
        entries()[entry] = bins[i] & (to.width() - 1);
        on_place(i, entry);
      }
    }
    __syncthreads();
    return tile_packs;
  }

  // Copies an array in shared memory whose items sort() has placed.
  template <class Pack>
  __device__ static void copy_out(const Pack* sorted, unsigned tile_packs, Pack* to) {
    for (unsigned pack = threadIdx.x; pack < tile_packs; pack += kThreads) {
      to[pack] = sorted[swizzle(pack * kPackItems) / kPackItems];
    }
  }

  // The kernel before this one may still be clearing the index.
  __device__ void publish(unsigned tile_packs, std::int64_t tile, const Layout& to) const {
    copy_out(packs_, tile_packs, to.packs + tile * to.tile_packs);
    wait_for_previous_kernel();
    // A bucket's first cursor has come down to its first entry.
    const auto start_of = [&](int bucket) {
      return bucket < to.buckets ? cursors_[bucket << to.column_bits] / kPackItems : tile_packs;
    };
    for (int bucket = threadIdx.x; bucket <= to.buckets; bucket += kThreads) {
      to.starts[bucket * to.tiles + tile] = start_of(bucket);
      const unsigned size = start_of(bucket + 1) - start_of(bucket);
      if (size != 0) atomicAdd(to.totals + bucket, size);
    }
  }

 private:
  static constexpr unsigned kPackItems = Layout::kPackItems;
  static constexpr int kCursors = 1 << Layout::kCounterBits;
  static constexpr int kOwnCursors = kCursors / kThreads;
  static_assert(kCursors / Layout::kMostBuckets >= kOwnCursors, "a thread's are of one bucket");

  __device__ Vector<unsigned, kOwnCursors>& own_cursors() {
    return reinterpret_cast<Vector<unsigned, kOwnCursors>*>(cursors_)[threadIdx.x];
  }
  __device__ std::uint16_t* entries() { return reinterpret_cast<std::uint16_t*>(packs_); }

  // Where a tile is one bucket, the lanes' runs lie a power of two apart. This spreads them over
  // the banks, and keeps packs whole.
  __device__ static unsigned swizzle(unsigned entry) {
    return entry ^ (entry / (Layout::kTileItems / kWarp) % 8 * 8);
  }

  // It also writes the padding.
  __device__ unsigned turn_counts_into_places(const Layout& to) {
    auto own = own_cursors();
#pragma unroll
    for (int i = 1; i < kOwnCursors; ++i) own.items[i] += own.items[i - 1];
    const unsigned count = own.items[kOwnCursors - 1];
    const unsigned threads_per_bucket = (1U << to.column_bits) / kOwnCursors;
    unsigned in_bucket = count;
    for (unsigned step = 1; step < threads_per_bucket; step *= 2)
      in_bucket += __shfl_xor_sync(kAllLanes, in_bucket, step);
    const bool ends_bucket = ((threadIdx.x + 1) & (threads_per_bucket - 1)) == 0;
    const unsigned padding = ends_bucket ? (0 - in_bucket) % kPackItems : 0;
    unsigned all = 0;
    const unsigned before = sum_of_earlier_threads(count + padding, warp_sums_, all);
#pragma unroll
    for (unsigned& cursor : own.items) cursor += before;
    own_cursors() = own;
#pragma unroll
    for (unsigned i = 0; i < kPackItems - 1; ++i) {
      if (i < padding) entries()[swizzle(before + count + i)] = to.width();
    }
    return all / kPackItems;
  }

  // By bucket and column. With a column for each lane, no atomic meets a bank conflict.
  alignas(16) unsigned cursors_[kCursors];
  typename Layout::Pack packs_[Layout::kMostTilePacks];
  unsigned warp_sums_[kThreads / kWarp];
};

}  // namespace contend::detail
