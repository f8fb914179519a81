// Scatter-add in two passes, for keys so spread out that a cache would catch few: split the items
// into buckets, then sum each bucket in shared memory. It moves two and a half times the bytes, and
// wins because few items need a global atomic. One kernel holds this path and the cached one, and
// a sample of the keys chooses, so that the host need not wait to know.
#pragma once

#include <cuda/atomic>

#include "contend/detail/clear.cuh"
#include "contend/detail/engines/block_copy.cuh"
#include "contend/detail/engines/cached.cuh"
#include "contend/detail/engines/partition_segments.cuh"
#include "contend/detail/engines/partition_tiles.cuh"
#include "contend/detail/shared_memory.cuh"
#include "contend/detail/spread_sample.cuh"
#include "contend/detail/waiting/watchdog.cuh"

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
  std::int64_t next_tile;
};

// Hands out the tiles to the blocks that are running. So a block that waits for all tiles to be
// split never waits for a block to start, as it would at a grid barrier if another kernel held an
// SM.
struct TileCounts {
  using Atomic = cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>;

  // Relaxed: it only hands out numbers.
  __device__ std::int64_t take() {
    return static_cast<std::int64_t>(Atomic(taken).fetch_add(1, cuda::memory_order_relaxed));
  }

  // The whole block calls it, with the number of tiles that it has split.
  __device__ void wait_for_all(unsigned own, std::int64_t tiles) {
    __syncthreads();
    if (threadIdx.x == 0) {
      // Release and acquire; __syncthreads extends them to the rest of the block.
      const Atomic count(split);
      count.fetch_add(own, cuda::memory_order_release);
      Watchdog watchdog(
          "contend::scatter_add",
          CONTEND_STUCK("The first pass has not ended. Does another call use the same "
                        "temporary storage?"));
      for (std::int64_t seen; (seen = count.load(cuda::memory_order_acquire)) < tiles;) {
        watchdog.tick([seen] { return static_cast<unsigned>(seen); });
      }
    }
    __syncthreads();
  }

  unsigned long long taken;
  unsigned long long split;
};

// Whole tiles only.
template <class Key, class Value, class Rule>
__device__ void split_items(const Key* keys, const Value* values, Rule cell_of,
                            const ItemPartition& to, ValuePack<Value>* staged, TileCounts& counts) {
  constexpr int N = kScatterPerLoad<Key, Value>;
  constexpr int kRows = kStagedPerThread / N;
  constexpr int kTile = ItemPartition::kTileItems;
  Staging<Value>& staging = *dynamic_shared<Staging<Value>>();
  if (threadIdx.x == 0) staging.next_tile = counts.take();
  __syncthreads();
  unsigned own_tiles = 0;
  for (std::int64_t tile; (tile = staging.next_tile) < to.tiles; ++own_tiles) {
    Vector<Key, N> key_rows[kRows];
    Vector<Value, N> value_rows[kRows];
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const std::int64_t first = tile * kTile + (row * kCacheThreads + threadIdx.x) * N;
      key_rows[row] = load_any<N>(keys + first);
      value_rows[row] = load_any<N>(values + first);
    }
    // Some block's next tile.
    prefetch_tile(keys, to.tiles * kTile, (tile + gridDim.x) * kTile, kTile);
    prefetch_tile(values, to.tiles * kTile, (tile + gridDim.x) * kTile, kTile);
    const std::int64_t next_tile = threadIdx.x == 0 ? counts.take() : 0;
    unsigned cells[kStagedPerThread];
#pragma unroll
    for (int i = 0; i < kStagedPerThread; ++i) cells[i] = cell_of(key_rows[i / N].items[i % N]);
    __syncthreads();  // the last tile has left the staging
    if (threadIdx.x == 0) staging.next_tile = next_tile;
    const unsigned packs = staging.sorter.sort(cells, cell_of.bins, to, [&](int i, unsigned entry) {
      reinterpret_cast<Value*>(staging.values)[entry] = value_rows[i / N].items[i % N];
    });
    staging.sorter.copy_out(staging.values, packs, tile, staged);
    staging.sorter.publish(packs, tile, to);
  }
  counts.wait_for_all(own_tiles, to.tiles);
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

template <class Key, class Value, class Rule, class Cell>
CONTEND_HIDDEN __global__ void __launch_bounds__(kCacheThreads)
    scatter_by_sample(const Key* keys, const Value* values, std::int64_t n, Rule cell_of,
                      Cell* output, int slot_bits, ItemPartition partition,
                      ValuePack<Value>* staged, TileCounts* counts) {
  const bool spread = keys_are_spread(keys, n, cell_of);
  wait_for_previous_kernel();
  if (!spread) return add_through_cache(keys, values, n, cell_of, output, slot_bits);
  const std::int64_t whole_tiles = partition.tiles * ItemPartition::kTileItems;
  for (std::int64_t i = whole_tiles + blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x) {
    const unsigned cell = cell_of(keys[i]);
    if (cell < cell_of.bins) atomic_add(output + cell, to_sum(values[i]));
  }
  split_items(keys, values, cell_of, partition, staged, *counts);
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
  std::size_t temp_bytes() const {
    return layout_.bytes() + packs() * sizeof(ValuePack<Value>) + sizeof(TileCounts);
  }

  // For 16-bit floats, `output` holds their float sums, and it clears those too.
  template <class Rule, class Cell>
  CONTEND_HIDDEN cudaError_t run(void* temp, const Key* keys, const Value* values, std::int64_t n,
                                 Rule cell_of, Cell* output, const Device& device,
                                 cudaStream_t stream) const {
    ItemPartition partition = layout_;
    partition.place_in(temp);
    auto* staged = reinterpret_cast<ValuePack<Value>*>(partition.packs + packs());
    auto* counts = reinterpret_cast<TileCounts*>(staged + packs());
    auto [grid, slot_bits] = plan_scatter_cache<Key, Value>(n, device);
    const std::size_t second_pass =
        sizeof(SegmentWalker<ItemPartition>) + shared_words_bytes(partition.width());
    grid = {device.sm_count, kCacheThreads,
            std::max({grid.shared_bytes, kLeastSharedBytes, second_pass}), Start::early};
    const Zeros<TileCounts> no_tiles{counts, 1};
    if constexpr (kIsHalf<Value>) {
      const Zeros<unsigned long long> totals{partition.totals, kMostBuckets};
      CONTEND_TRY(clear(output, cell_of.bins, device, stream, totals, no_tiles));
    } else {
      CONTEND_TRY(clear(partition.totals, kMostBuckets, device, stream, no_tiles));
    }
    return launch(scatter_by_sample<Key, Value, Rule, Cell>, grid, stream, keys, values, n, cell_of,
                  output, slot_bits, partition, staged, counts);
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
