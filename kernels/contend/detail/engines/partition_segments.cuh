// The second pass of a partitioned job: a block's walk over its share of the packs.
#pragma once

#include "contend/detail/device.cuh"
#include "contend/detail/engines/block_copy.cuh"
#include "contend/detail/engines/partition.cuh"

namespace contend::detail {

// Lives in the shared memory of a block of kThreads.
template <class Layout>
class alignas(16) SegmentWalker {
 public:
  static constexpr int kThreads = kWarp * kWarp;

  // Lays all packs end to end, bucket after bucket, and gives each block an equal share. So a hot
  // bucket gets many blocks, and a block flushes few buckets. It calls `add(bucket, load(pack))`
  // for each pack, and the whole block then calls `flush(bucket)`.
  template <class Load, class Add, class Flush>
  __device__ void walk(const Layout& from, Load load, Add add, Flush flush) {
    find_bucket_ends(from);
    const std::int64_t all = bucket_ends_[from.buckets - 1];
    const std::int64_t begin = all * blockIdx.x / gridDim.x;
    const std::int64_t end = all * (blockIdx.x + 1) / gridDim.x;
    int bucket =
        __syncthreads_count(threadIdx.x < from.buckets && bucket_ends_[threadIdx.x] <= begin);
    std::int64_t bucket_end = bucket > 0 ? bucket_ends_[bucket - 1] : 0;
    for (; bucket_end < end; ++bucket) {
      std::int64_t at = bucket_end;
      bucket_end = bucket_ends_[bucket];
      if (max(at, begin) >= min(bucket_end, end)) continue;
      for (std::int64_t tile = 0; at < min(bucket_end, end); tile += kThreads) {
        const std::int64_t size = gather(from, bucket, tile);
        if (at + size > begin) {
          visit(
              max(begin, at) - at, min(end - at, size),
              [&](int pack) { return load(tile * from.tile_packs + pack); },
              [&](const auto& loaded) { add(bucket, loaded); });
        }
        at += size;
      }
      __syncthreads();
      flush(bucket);
    }
  }

 private:
  __device__ void find_bucket_ends(const Layout& from) {
    const unsigned bucket = threadIdx.x;
    std::int64_t end = warp_inclusive_sum(bucket < from.buckets ? from.totals[bucket] : 0);
    if (bucket < Layout::kMostBuckets) bucket_ends_[bucket] = end;
    __syncthreads();
    if (bucket < from.buckets) {
      for (unsigned last = kWarp - 1; last < bucket; last += kWarp) end += bucket_ends_[last];
    }
    __syncthreads();
    if (bucket < from.buckets) bucket_ends_[bucket] = end;
    __syncthreads();
  }

  // Sees one bucket's segments in kThreads consecutive tiles as one array, and returns its size.
  __device__ unsigned gather(const Layout& from, int bucket, std::int64_t first_tile) {
    const std::int64_t tile = first_tile + threadIdx.x;
    const std::uint16_t* starts = from.starts + bucket * from.tiles + tile;
    const unsigned start = tile < from.tiles ? starts[0] : 0;
    const unsigned size = tile < from.tiles ? starts[from.tiles] - start : 0;
    unsigned all = 0;
    const unsigned end = sum_of_earlier_threads(size, warp_sizes_, all) + size;
    ends_[threadIdx.x] = end;
    shifts_[threadIdx.x] = threadIdx.x * from.tile_packs + start - (end - size);
    __syncthreads();
    return all;
  }

  // Packs [begin, end) of that array. Each warp walks through a slice of them.
  template <class Load, class Add>
  __device__ void visit(unsigned begin, unsigned end, Load load, Add add) const {
    const unsigned slice = (end - begin + kThreads - 1) / kThreads * kWarp;
    begin += threadIdx.x / kWarp * slice;
    end = min(end, begin + slice);
    int segment = 0;
    for (int step = kThreads / 2; step > 0; step /= 2) {
      if (ends_[segment + step - 1] <= begin) segment += step;
    }
    for (unsigned at = begin + threadIdx.x % kWarp; at < end; at += kLoadsInFlight * kWarp) {
      decltype(load(0)) rows[kLoadsInFlight];
#pragma unroll
      for (int row = 0; row < kLoadsInFlight; ++row) {
        const unsigned pack = at + row * kWarp;
        if (pack >= end) break;
        while (ends_[segment] <= pack) ++segment;
        rows[row] = load(shifts_[segment] + static_cast<int>(pack));
      }
#pragma unroll
      for (int row = 0; row < kLoadsInFlight; ++row) {
        if (at + row * kWarp >= end) break;
        add(rows[row]);
      }
    }
  }

  std::int64_t bucket_ends_[Layout::kMostBuckets];
  unsigned ends_[kThreads];  // of each segment, in that array
  int shifts_[kThreads];     // from there to the tiles' own packs
  unsigned warp_sizes_[kWarp];
};

// The whole second pass, with each bucket's totals in a `copy` in shared memory. It calls
// `add(load(pack), bucket's sink)` for each pack. Padding may be added to the cell after the last.
template <class Layout, class Sink, class Load, class Add>
__device__ void reduce_buckets(SegmentWalker<Layout>& walker, const Layout& from,
                               typename Sink::Partial* copy, unsigned bins, Sink sink, Load load,
                               Add add) {
  const unsigned width = from.width();
  fill_shared(copy, whole_bank_rows(width + 1) * sizeof(*copy), 0);
  walker.walk(
      from, load, [&](int bucket, const auto& pack) { add(pack, sink.from(bucket * width)); },
      [&](int bucket) {
        flush_staggered(
            min(width, bins - bucket * width),
            [&](unsigned bin) { return take(copy[spread_over_banks(bin)]); },
            sink.from(bucket * width));
      });
}

// The widest bucket whose 4-byte sums, and one more for the padding, fit beside the walker.
template <class Layout>
std::int64_t widest_bucket(const Device& device) {
  return (device.shared_bytes - std::int64_t{sizeof(SegmentWalker<Layout>)} - 1024) / 4;
}

}  // namespace contend::detail
