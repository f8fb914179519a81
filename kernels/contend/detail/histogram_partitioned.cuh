// Two passes for more bins than shared memory holds: split the keys into buckets whose bins do
// fit, then count each bucket there. It moves twice the bytes, and wins because no key needs a
// global atomic.
#pragma once

#include "contend/detail/clear.cuh"
#include "contend/detail/histogram_shared.cuh"
#include "contend/detail/partition_tiles.cuh"

namespace contend::detail {

// One bucket's segments in kHistogramThreads consecutive tiles, seen as one array of packs.
struct Segments {
  unsigned ends[kHistogramThreads];  // in that array
  int shifts[kHistogramThreads];     // from there to the tiles' own packs
  unsigned warp_sizes[kWarp];

  // The whole block calls it. Returns the array's size.
  __device__ unsigned gather(const Partition& from, int bucket, std::int64_t first_tile) {
    const std::int64_t tile = first_tile + threadIdx.x;
    const std::uint16_t* starts = from.starts + bucket * from.tiles + tile;
    const unsigned start = tile < from.tiles ? starts[0] : 0;
    const unsigned size = tile < from.tiles ? starts[from.tiles] - start : 0;
    const int lane = threadIdx.x % kWarp;
    const int warp = threadIdx.x / kWarp;
    unsigned end = warp_inclusive_sum(size);
    if (lane == kWarp - 1) warp_sizes[warp] = end;
    __syncthreads();
    const unsigned warp_ends = warp_inclusive_sum(warp_sizes[lane]);
    end += __shfl_sync(kAllLanes, warp_ends - warp_sizes[lane], warp);
    ends[threadIdx.x] = end;
    shifts[threadIdx.x] = threadIdx.x * Partition::kTilePacks + start - (end - size);
    __syncthreads();
    return __shfl_sync(kAllLanes, warp_ends, kWarp - 1);
  }

  // Counts packs [begin, end) of the array. Each warp walks through a slice of them.
  __device__ void count(const Partition::Pack* packs, unsigned begin, unsigned end,
                        unsigned* copy) const {
    const unsigned slice = (end - begin + kHistogramThreads - 1) / kHistogramThreads * kWarp;
    begin += threadIdx.x / kWarp * slice;
    end = min(end, begin + slice);
    int segment = 0;
    for (int step = kHistogramThreads / 2; step > 0; step /= 2) {
      if (ends[segment + step - 1] <= begin) segment += step;
    }
    for (unsigned at = begin + threadIdx.x % kWarp; at < end; at += kLoadsInFlight * kWarp) {
      Partition::Pack rows[kLoadsInFlight];
#pragma unroll
      for (int row = 0; row < kLoadsInFlight; ++row) {
        const unsigned pack = at + row * kWarp;
        if (pack >= end) break;
        while (ends[segment] <= pack) ++segment;
        rows[row] = load_once<8>(packs[shifts[segment] + static_cast<int>(pack)].items);
      }
#pragma unroll
      for (int row = 0; row < kLoadsInFlight; ++row) {
        if (at + row * kWarp >= end) break;
#pragma unroll
        for (const std::uint16_t entry : rows[row].items) atomicAdd(copy + entry, 1U);
      }
    }
  }
};

// Lays all packs end to end, bucket after bucket, and gives each block an equal share. So a hot
// bucket gets many blocks, and most blocks flush only once or twice.
template <class Counter>
__global__ void __launch_bounds__(kHistogramThreads)
    count_partitions(Partition from, Counter* counts, unsigned bins) {
  __shared__ Segments segments;
  __shared__ std::int64_t totals[Partition::kMostBuckets];
  unsigned* copy = dynamic_shared<unsigned>();
  const unsigned width = 1U << from.low_bits;
  if (threadIdx.x < from.buckets) totals[threadIdx.x] = from.totals[threadIdx.x];
  clear_shared(copy, width + 1);

  std::int64_t all = 0;
  for (int bucket = 0; bucket < from.buckets; ++bucket) all += totals[bucket];
  const std::int64_t begin = all * blockIdx.x / gridDim.x;
  const std::int64_t end = all * (blockIdx.x + 1) / gridDim.x;

  std::int64_t bucket_end = 0;
  for (int bucket = 0; bucket < from.buckets; ++bucket) {
    std::int64_t at = bucket_end;
    bucket_end += totals[bucket];
    if (max(at, begin) >= min(bucket_end, end)) continue;
    for (std::int64_t tile = 0; at < min(bucket_end, end); tile += kHistogramThreads) {
      const std::int64_t size = segments.gather(from, bucket, tile);
      if (at + size > begin) {
        segments.count(from.packs + tile * Partition::kTilePacks, max(begin, at) - at,
                       min(end - at, size), copy);
      }
      at += size;
    }
    __syncthreads();
    for_each_bin_staggered(min(width, bins - bucket * width), [&](unsigned bin) {
      if (copy[bin] != 0) add_count(counts + bucket * width + bin, copy[bin]);
      copy[bin] = 0;
    });
  }
}

template <class Sample>
class PartitionPlan {
 public:
  PartitionPlan(std::int64_t n, std::int64_t bins, const Device& device) {
    // As few buckets as shared memory allows, since that makes segments long.
    low_bits_ = 15;
    while (low_bits_ > 0 &&
           copy_bytes() + sizeof(Segments) + 1024 > std::size_t(device.shared_bytes)) {
      --low_bits_;
    }
    buckets_ = ceil_div(bins, std::int64_t{1} << low_bits_);
    // Room for any alignment, so that the size does not depend on the pointer.
    tiles_ = ceil_div(n + kItemsPerLoad<Sample> - 1, Partition::kTileItems);
  }

  bool possible() const { return buckets_ <= Partition::kMostBuckets; }

  std::size_t temp_bytes() const {
    return kTempAlignment + kTotalsBytes + packs_bytes() +
           (buckets_ + 1) * tiles_ * sizeof(std::uint16_t);
  }

  template <class Rule, class Counter>
  cudaError_t run(void* temp, const Sample* samples, std::int64_t n, Rule bin_of, Counter* counts,
                  const Device& device, cudaStream_t stream) const {
    char* base = align_temp<char>(temp, kTempAlignment);
    const Partition partition{low_bits_,
                              static_cast<int>(buckets_),
                              tiles_,
                              reinterpret_cast<Partition::Pack*>(base + kTotalsBytes),
                              reinterpret_cast<std::uint16_t*>(base + kTotalsBytes + packs_bytes()),
                              reinterpret_cast<unsigned long long*>(base)};
    CONTEND_TRY(clear(partition.totals, buckets_, device, stream));
    CONTEND_TRY(launch(partition_tiles<Sample, Rule>,
                       {tiles_, Partition::kThreads, 0, Start::early}, stream, samples, n, bin_of,
                       partition));
    Grid grid = grid_of_copies<Sample>(n, copy_bytes(), device);
    grid.blocks =
        std::max<std::int64_t>(grid.blocks, device.sm_count);  // every bucket needs a flush
    grid.start = Start::in_order;
    return launch(count_partitions<Counter>, grid, stream, partition, counts, bin_of.bins);
  }

 private:
  static constexpr std::size_t kTempAlignment = 128;  // a cache line
  static constexpr std::size_t kTotalsBytes = Partition::kMostBuckets * sizeof(unsigned long long);

  std::size_t copy_bytes() const { return shared_copy_bytes<1>(std::int64_t{1} << low_bits_); }
  std::size_t packs_bytes() const {
    return tiles_ * Partition::kTilePacks * sizeof(Partition::Pack);
  }

  int low_bits_;
  std::int64_t buckets_;
  std::int64_t tiles_;
};

}  // namespace contend::detail
