// Two passes for more bins than shared memory holds: split the keys into buckets whose bins do
// fit, then count each bucket there. It moves twice the bytes, and wins because no key needs a
// global atomic. A tile whose keys lie close together, as sorted ones do, is counted in the first
// pass, and costs one read. If a sample shows that a few hot keys or long runs make up most of the
// input, the first pass does nothing, and the second counts through the cache of hot keys. If it
// shows that atomics would coalesce, the first pass uses those, and the second does nothing.
#pragma once

#include "contend/detail/engines/cached.cuh"
#include "contend/detail/engines/counting_way.cuh"
#include "contend/detail/engines/partition_segments.cuh"
#include "contend/detail/engines/partition_tiles.cuh"
#include "contend/detail/engines/shared_copy.cuh"
#include "contend/detail/rounding.cuh"
#include "contend/detail/shared_memory.cuh"

namespace contend::detail {

constexpr int kSplitThreads = 512;
// Larger tiles make longer segments, and leave room for fewer blocks on an SM.
constexpr int kSplitItemsPerThread = 32;
using KeyPartition = Partition<kSplitThreads * kSplitItemsPerThread, 8, 512>;

// `tile` is the index of its first sample, which is negative where the samples are misaligned.
template <class Samples, class Rule>
__device__ void load_tile_bins(Samples samples, std::int64_t n, std::int64_t tile, Rule bin_of,
                               unsigned (&bins)[kSplitItemsPerThread]) {
  using Sample = ItemOf<Samples>;
  constexpr int N = kItemsPerLoad<Sample>;
  constexpr int kTile = KeyPartition::kTileItems;
  prefetch_tile(samples, n, tile + kPartitionPrefetchBytes / sizeof(Sample), kTile);
  if (tile >= 0 && tile + kTile <= n) {
#pragma unroll
    for (int row = 0; row < kSplitItemsPerThread / N; ++row) {
      const auto vector = load_once<N>(samples + tile + (row * kSplitThreads + threadIdx.x) * N);
#pragma unroll
      for (int i = 0; i < N; ++i) bins[row * N + i] = bin_of(vector.items[i]);
    }
  } else {
#pragma unroll
    for (int i = 0; i < kSplitItemsPerThread; ++i) {
      const std::int64_t at = tile + i * kSplitThreads + threadIdx.x;
      bins[i] = at >= 0 && at < n ? bin_of(samples[at]) : bin_of.bins;
    }
  }
}

// Fits in the sorter's shared memory. More would take longer to clear and to flush.
constexpr unsigned kWindowBins = 8192;

// Counts the tile if all its bins below `end` lie in a window around those of its first and last
// key. Those two alone rule out nearly every other tile.
template <class Counter>
__device__ bool count_if_narrow(const unsigned (&bins)[kSplitItemsPerThread], unsigned end,
                                unsigned first, unsigned last, unsigned* window, Counter* counts,
                                const SampledWay& way) {
  if (!are_near(first, last, kWindowBins - 1)) return false;
  const unsigned start = max(first / 2 + last / 2, kWindowBins / 2) - kWindowBins / 2;
  bool outside = false;
#pragma unroll
  for (int i = 0; i < kSplitItemsPerThread; ++i)
    outside |= bins[i] < end && bins[i] - start >= kWindowBins;
  fill_shared(window, kWindowBins * sizeof(unsigned), 0);
  if (__syncthreads_or(outside)) return false;

#pragma unroll
  for (int i = 0; i < kSplitItemsPerThread; ++i) {
    if (bins[i] < end) atomicAdd(window + (bins[i] - start), 1U);
  }
  __syncthreads();
  if (way.read() == Way::cache) return true;
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < kWindowBins; i += kSplitThreads) {
    if (window[i] != 0) add_count(counts + start + i, window[i]);
  }
  return true;
}

// So that one loads while the other sorts.
constexpr int kSplitBlocksPerSm = 2;

template <class Samples, class Rule, class Counter>
CONTEND_HIDDEN __global__ void __launch_bounds__(kSplitThreads, kSplitBlocksPerSm)
    partition_tiles(Samples samples, std::int64_t n, Rule bin_of, KeyPartition to, Counter* counts,
                    SampledWay way) {
  __shared__ union {
    TileSorter<KeyPartition, kSplitThreads> sorter;
    unsigned window[kWindowBins];
  } shared;
  static_assert(sizeof(shared) == sizeof(shared.sorter));
  using Sample = ItemOf<Samples>;
  constexpr std::int64_t kTile = KeyPartition::kTileItems;
  const std::int64_t tile = blockIdx.x * kTile - misalignment<kItemsPerLoad<Sample>>(samples);
  const Sample first = samples[min(max(tile, std::int64_t{0}), n - 1)];
  const Sample last = samples[min(tile + kTile, n) - 1];
  unsigned bins[kSplitItemsPerThread];
  // The first blocks work while the sample is being taken, and look at the choice afterwards,
  // unless another way is likely.
  const auto ends_are_close = [&] {
    return are_near(bin_of(first), bin_of(last), kWindowBins - 1);
  };
  const auto source = counting(samples, n, bin_of);
  Way chosen = Way::partition;
  if (way.chosen != nullptr &&
      (blockIdx.x >= way.first_wave ||
       hints_at_another_way<kSplitThreads>(source, tile, kTile, ends_are_close))) {
    chosen = way.read();
  }
  if (chosen == Way::cache) return;
  if (chosen == Way::partition || ends_are_close()) {
    load_tile_bins(samples, n, tile, bin_of, bins);
    if (count_if_narrow(bins, bin_of.bins, bin_of(first), bin_of(last), shared.window, counts,
                        way)) {
      for (int bucket = threadIdx.x; bucket <= to.buckets; bucket += kSplitThreads)
        to.starts[bucket * to.tiles + blockIdx.x] = 0;  // no packs
      return;
    }
    if (chosen == Way::partition) {
      const unsigned packs = shared.sorter.sort(bins, bin_of.bins, to, [](int, unsigned) {});
      chosen = way.read();
      if (chosen == Way::partition) shared.sorter.publish(packs, blockIdx.x, to);
    }
  }
  if (chosen == Way::direct) add_tile_directly(source, tile, kTile, CountIn<Counter>{counts});
}

template <class Samples, class Rule, class Counter>
CONTEND_HIDDEN __global__ void __launch_bounds__(SegmentWalker<KeyPartition>::kThreads)
    count_partitions(Samples samples, std::int64_t n, Rule bin_of, KeyPartition from,
                     Counter* counts, SampledWay way) {
  __shared__ SegmentWalker<KeyPartition> walker;
  unsigned* copy = dynamic_shared<unsigned>();
  const CountIn<Counter> sink{counts};
  const Way chosen = way.read();
  if (chosen == Way::direct) return;
  if (chosen == Way::cache)
    return reduce_through_cache(counting(samples, n, bin_of), sink, way.slot_bits);
  reduce_buckets(
      walker, from, copy, bin_of.bins, sink,
      [&](std::int64_t pack) { return load_once<8>(from.packs[pack].items); },
      [&](const KeyPartition::Pack& pack, CountIn<Counter>) {
#pragma unroll
        for (const std::uint16_t entry : pack.items) atomicAdd(copy + spread_over_banks(entry), 1U);
      });
}

template <class Sample>
class PartitionPlan {
 public:
  // With room for any alignment of the samples, so that the size does not depend on the pointer.
  PartitionPlan(std::int64_t n, std::int64_t bins, const Device& device)
      : layout_(n + kItemsPerLoad<Sample> - 1, bins,
                std::min(widest_bucket<KeyPartition>(device), worthwhile_width(n, bins, device))) {}

  bool possible() const { return layout_.possible(); }

  void place_in(Storage& storage) {
    layout_.place_in(storage);
    way_ = storage.take<Way>(1);
  }

  // It clears the counts too. Without `takes_sample` it partitions whatever the keys are.
  template <class Samples, class Rule, class Counter>
  CONTEND_HIDDEN cudaError_t run(Samples samples, std::int64_t n, Rule bin_of, Counter* counts,
                                 bool takes_sample, Device device, cudaStream_t stream) const {
    const KeyPartition& partition = layout_;
    const Zeros<unsigned long long> totals{partition.totals, partition.buckets};
    Grid grid = grid_of_copies<Sample>(n, shared_copy_bytes<1>(partition.width()), device);
    // Each bucket needs a flush.
    grid.blocks = std::max<std::int64_t>(grid.blocks, device.sm_count);
    SampledWay choice{};
    if (takes_sample) {
      device.shared_bytes -= sizeof(SegmentWalker<KeyPartition>);
      const CachePlan cache =
          plan_cache<CountIn<Counter>>(counting(samples, n, bin_of), false, device);
      grid.shared_bytes = std::max(grid.shared_bytes, cache.grid.shared_bytes);
      choice = {way_, static_cast<unsigned>(kSplitBlocksPerSm * device.sm_count), cache.bits};
      CONTEND_TRY(launch(clear_and_choose<Samples, Rule, Counter>,
                         {device.sm_count, kMostSampleThreads}, stream, samples, n, bin_of, counts,
                         totals, SampleScale(sizeof(Counter), device), choice.chosen));
    } else {
      CONTEND_TRY(clear(counts, bin_of.bins, device, stream, totals));
    }
    CONTEND_TRY(launch(partition_tiles<Samples, Rule, Counter>,
                       {partition.tiles, kSplitThreads, 0, Start::early}, stream, samples, n,
                       bin_of, partition, counts, choice));
    return launch(count_partitions<Samples, Rule, Counter>, grid, stream, samples, n, bin_of,
                  partition, counts, choice);
  }

 private:
  // Every block clears and flushes a bucket, which a short input does not repay for wide ones.
  static std::int64_t worthwhile_width(std::int64_t n, std::int64_t bins, const Device& device) {
    constexpr std::int64_t kKeysPerFlushedBin = 4;
    // More buckets than this cost the first pass what they save the second.
    constexpr std::int64_t kMostByChoice = 16;
    const std::int64_t narrowest =
        2 * ceil_div(bins, kMostByChoice) - 1;  // widths are powers of two
    return std::max(narrowest, n / (device.sm_count * kKeysPerFlushedBin));
  }

  KeyPartition layout_;
  Way* way_ = nullptr;
};

}  // namespace contend::detail
