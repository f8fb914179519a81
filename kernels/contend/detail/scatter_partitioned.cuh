// Scatter-add in two passes, for keys so spread out that a cache would catch few: split the items
// into buckets, then sum each bucket in shared memory. It moves two and a half times the bytes, and
// wins because few items need a global atomic. One kernel holds this path and the cached one, and
// a sample of the keys chooses, so that the host need not wait to know.
#pragma once

#include <cooperative_groups.h>

#include "contend/detail/block_copy.cuh"
#include "contend/detail/green_context.cuh"
#include "contend/detail/partition_segments.cuh"
#include "contend/detail/partition_tiles.cuh"
#include "contend/detail/scatter_cached.cuh"
#include "contend/detail/spread_sample.cuh"

namespace contend::detail {

// More make longer segments, and take more registers and shared memory.
constexpr int kStagedPerThread = 8;
using ItemPartition = Partition<kCacheThreads * kStagedPerThread, 4>;

template <class Value>
using ValuePack = Vector<Value, ItemPartition::kPackItems>;

template <class Value>
struct Staging {
  TileSorter<ItemPartition, kCacheThreads> sorter;
  ValuePack<Value> values[ItemPartition::kTilePacks];
};

// Whole tiles only.
template <class Key, class Value>
__device__ void split_items(const Key* keys, const Value* values, KeyIsBin cell_of,
                            const ItemPartition& to, ValuePack<Value>* staged) {
  constexpr int N = kScatterPerLoad<Key, Value>;
  constexpr int kTile = ItemPartition::kTileItems;
  Staging<Value>& staging = *dynamic_shared<Staging<Value>>();
  for (std::int64_t tile = blockIdx.x; tile < to.tiles; tile += gridDim.x) {
    unsigned cells[kStagedPerThread];
    Value amounts[kStagedPerThread];
#pragma unroll
    for (int row = 0; row < kStagedPerThread / N; ++row) {
      const std::int64_t first = tile * kTile + (row * kCacheThreads + threadIdx.x) * N;
      const auto row_keys = load_any<N>(keys + first);
      const auto row_values = load_any<N>(values + first);
#pragma unroll
      for (int i = 0; i < N; ++i) {
        cells[row * N + i] = cell_of(row_keys.items[i]);
        amounts[row * N + i] = row_values.items[i];
      }
    }
    prefetch_tile(keys, to.tiles * kTile, (tile + gridDim.x) * kTile, kTile);
    prefetch_tile(values, to.tiles * kTile, (tile + gridDim.x) * kTile, kTile);
    __syncthreads();  // the last tile has left the staging
    const unsigned packs = staging.sorter.sort(cells, cell_of.bins, to, [&](int i, unsigned entry) {
      reinterpret_cast<Value*>(staging.values)[entry] = amounts[i];
    });
    staging.sorter.copy_out(staging.values, packs, tile, staged);
    staging.sorter.publish(packs, tile, to);
  }
}

// If many lanes collided, a cell is hot, and they merge their amounts first.
template <class Cell>
__device__ void add_after_collision(Cell* output, unsigned cell, SumOf<Cell> amount) {
  constexpr int kMostByChance = 4;
  const unsigned lanes = __activemask();
  if (__popc(lanes) > kMostByChance) {
    const unsigned peers = __match_any_sync(lanes, cell);
    amount = sum_at_first_peer(lanes, peers, amount);
    if (rank_in(peers) != 0) return;
  }
  atomic_add(output + cell, amount);
}

template <class Value, class Cell>
__device__ void sum_buckets(const ItemPartition& from, const ValuePack<Value>* staged, Cell* output,
                            unsigned cells) {
  struct Items {
    ItemPartition::Pack entries;
    ValuePack<Value> amounts;
  };
  constexpr int N = ItemPartition::kPackItems;
  auto& walker = *dynamic_shared<SegmentWalker<ItemPartition>>();
  auto* copy = reinterpret_cast<SumOf<Value>*>(&walker + 1);
  const unsigned width = from.width();
  fill_shared(copy, width * sizeof(*copy), 0);
  walker.walk(
      from, walker.start(from),
      [&](std::int64_t pack) {
        return Items{load_once<N>(from.packs[pack].items), load_once<N>(staged[pack].items)};
      },
      [&](int bucket, const Items& items) {
#pragma unroll
        for (int i = 0; i < N; ++i) {
          const unsigned entry = items.entries.items[i];
          if (entry >= width) continue;
          const auto amount = to_sum(items.amounts.items[i]);
          // A loop here is slower even where nothing collides, and far slower than global atomics
          // on a hot cell that the sample has missed.
          if (!try_add_shared(copy + spread_over_banks(entry), amount)) {
            add_after_collision(output + bucket * width, entry, amount);
          }
        }
      },
      [&](int bucket) {
        flush_staggered(
            min(width, cells - bucket * width),
            [&](unsigned cell) { return take(copy[spread_over_banks(cell)]); },
            [&](std::size_t cell, auto sum) { atomic_add(output + bucket * width + cell, sum); });
      });
}

template <class Key, class Value, class Cell>
CONTEND_HIDDEN __global__ void __launch_bounds__(kCacheThreads)
    scatter_by_sample(const Key* keys, const Value* values, std::int64_t n, KeyIsBin cell_of,
                      Cell* output, int slot_bits, ItemPartition partition,
                      ValuePack<Value>* staged) {
  if (!keys_are_spread(keys, n, cell_of)) {
    return add_through_cache(keys, values, n, cell_of, output, slot_bits);
  }
  const auto grid = cooperative_groups::this_grid();
  if (grid.thread_rank() < kMostBuckets) partition.totals[grid.thread_rank()] = 0;
  for (std::int64_t i = partition.tiles * ItemPartition::kTileItems + grid.thread_rank(); i < n;
       i += grid.size()) {
    const unsigned cell = cell_of(keys[i]);
    if (cell < cell_of.bins) atomic_add(output + cell, to_sum(values[i]));
  }
  grid.sync();
  split_items(keys, values, cell_of, partition, staged);
  grid.sync();
  sum_buckets(partition, staged, output, cell_of.bins);
}

template <class Key, class Value>
class SplitPlan {
 public:
  // Wider sums would move so many bytes that two passes gain nothing, and narrower keys would
  // grow.
  static constexpr bool kSuitsTypes = sizeof(SumOf<Value>) == 4 && sizeof(Key) >= 4;

  SplitPlan(std::int64_t n, std::int64_t cells, const Device& device)
      : layout_(n - n % ItemPartition::kTileItems, cells, widest_bucket<ItemPartition>(device)),
        pays_(kSuitsTypes && n >= kLeastItems && cells >= kLeastCells && layout_.possible() &&
              kLeastSharedBytes <= std::size_t(device.shared_bytes)) {}

  bool pays() const { return pays_; }
  std::size_t temp_bytes() const { return layout_.bytes() + packs() * sizeof(ValuePack<Value>); }

  template <class Cell>
  CONTEND_HIDDEN cudaError_t run(void* temp, const Key* keys, const Value* values, std::int64_t n,
                                 Cell* output, unsigned cells, const Device& device,
                                 cudaStream_t stream) const {
    ItemPartition partition = layout_;
    partition.place_in(temp);
    auto* staged = reinterpret_cast<ValuePack<Value>*>(partition.packs + packs());
    auto [grid, slot_bits] = plan_scatter_cache<Key, Value>(n, device);
    const std::size_t second_pass =
        sizeof(SegmentWalker<ItemPartition>) + shared_words_bytes(partition.width());
    grid = {usable_sms(device, stream), kCacheThreads,
            std::max({grid.shared_bytes, kLeastSharedBytes, second_pass}), Start::cooperative};
    return launch(scatter_by_sample<Key, Value, Cell>, grid, stream, keys, values, n,
                  KeyIsBin{cells}, output, slot_bits, partition, staged);
  }

 private:
  // Below these, the second pass and its flush cost more than the atomics that they save.
  static constexpr std::int64_t kLeastItems = 1 << 23;
  static constexpr std::int64_t kLeastCells = 1 << 15;
  static constexpr std::size_t kLeastSharedBytes =
      std::max<std::size_t>(sizeof(Staging<Value>), kSampleBytes);

  std::int64_t packs() const { return layout_.tiles * ItemPartition::kTilePacks; }

  ItemPartition layout_;
  bool pays_;
};

}  // namespace contend::detail
