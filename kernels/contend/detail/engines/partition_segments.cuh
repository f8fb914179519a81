// The second pass of a partitioned job: a block's walk over its share of the packs.
#pragma once

#include "contend/detail/device.cuh"
#include "contend/detail/engines/partition.cuh"

namespace contend::detail {

// Lives in the shared memory of a block of kThreads.
template <class Layout>
class alignas(16) SegmentWalker {
 public:
  static constexpr int kThreads = kWarp * kWarp;

  // Returns the packs of all buckets. The whole block calls it, and then walk().
  __device__ std::int64_t start(const Layout& from) {
    if (threadIdx.x < from.buckets) totals_[threadIdx.x] = from.totals[threadIdx.x];
    __syncthreads();
    std::int64_t all = 0;
    for (int bucket = 0; bucket < from.buckets; ++bucket) all += totals_[bucket];
    return all;
  }

  // Lays all packs end to end, bucket after bucket, and gives each block an equal share. So a hot
  // bucket gets many blocks, and most blocks flush only once or twice. It calls
  // `add(bucket, load(pack))` for each pack, and the whole block then calls `flush(bucket)`.
  template <class Load, class Add, class Flush>
  __device__ void walk(const Layout& from, std::int64_t all, Load load, Add add, Flush flush) {
    const std::int64_t begin = all * blockIdx.x / gridDim.x;
    const std::int64_t end = all * (blockIdx.x + 1) / gridDim.x;
    std::int64_t bucket_end = 0;
    for (int bucket = 0; bucket < from.buckets; ++bucket) {
      std::int64_t at = bucket_end;
      bucket_end += totals_[bucket];
      if (max(at, begin) >= min(bucket_end, end)) continue;
      for (std::int64_t tile = 0; at < min(bucket_end, end); tile += kThreads) {
        const std::int64_t size = gather(from, bucket, tile);
        if (at + size > begin) {
          visit(
              max(begin, at) - at, min(end - at, size),
              [&](int pack) { return load(tile * Layout::kTilePacks + pack); },
              [&](const auto& loaded) { add(bucket, loaded); });
        }
        at += size;
      }
      __syncthreads();
      flush(bucket);
    }
  }

 private:
  // Sees one bucket's segments in kThreads consecutive tiles as one array, and returns its size.
  __device__ unsigned gather(const Layout& from, int bucket, std::int64_t first_tile) {
    const std::int64_t tile = first_tile + threadIdx.x;
    const std::uint16_t* starts = from.starts + bucket * from.tiles + tile;
    const unsigned start = tile < from.tiles ? starts[0] : 0;
    const unsigned size = tile < from.tiles ? starts[from.tiles] - start : 0;
    const int lane = threadIdx.x % kWarp;
    const int warp = threadIdx.x / kWarp;
    unsigned end = warp_inclusive_sum(size);
    if (lane == kWarp - 1) warp_sizes_[warp] = end;
    __syncthreads();
    const unsigned warp_ends = warp_inclusive_sum(warp_sizes_[lane]);
    end += __shfl_sync(kAllLanes, warp_ends - warp_sizes_[lane], warp);
    ends_[threadIdx.x] = end;
    shifts_[threadIdx.x] = threadIdx.x * Layout::kTilePacks + start - (end - size);
    __syncthreads();
    return __shfl_sync(kAllLanes, warp_ends, kWarp - 1);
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

  std::int64_t totals_[kMostBuckets];
  unsigned ends_[kThreads];  // of each segment, in that array
  int shifts_[kThreads];     // from there to the tiles' own packs
  unsigned warp_sizes_[kWarp];
};

// The widest bucket whose 4-byte sums, and one more for the padding, fit beside the walker.
template <class Layout>
std::int64_t widest_bucket(const Device& device) {
  return (device.shared_bytes - std::int64_t{sizeof(SegmentWalker<Layout>)} - 1024) / 4;
}

}  // namespace contend::detail
