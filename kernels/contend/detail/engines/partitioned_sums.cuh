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
#include "contend/detail/waiting/watchdog.cuh"

namespace contend::detail {

// More make longer segments, and take more registers and shared memory.
constexpr int kStagedPerThread = 8;
using ItemPartition = Partition<kCacheThreads * kStagedPerThread, 4, 64>;

template <class Value>
using ValuePack = Vector<Value, ItemPartition::kPackItems>;

template <class Value>
struct Staging {
  TileSorter<ItemPartition, kCacheThreads> sorter;
  ValuePack<Value> values[ItemPartition::kMostTilePacks];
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
template <class Source, class Value>
__device__ void split_items(const Source& source, const ItemPartition& to, ValuePack<Value>* staged,
                            TileCounts& counts) {
  constexpr int N = Source::kPerLoad;
  constexpr int kRows = kStagedPerThread / N;
  constexpr int kTile = ItemPartition::kTileItems;
  Staging<Value>& staging = *dynamic_shared<Staging<Value>>();
  if (threadIdx.x == 0) staging.next_tile = counts.take();
  __syncthreads();
  unsigned own_tiles = 0;
  for (std::int64_t tile; (tile = staging.next_tile) < to.tiles; ++own_tiles) {
    Vector<typename Source::Key, N> key_rows[kRows];
    Vector<Value, N> value_rows[kRows];
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const std::int64_t first = tile * kTile + (row * kCacheThreads + threadIdx.x) * N;
      key_rows[row] = load_any<N>(source.keys + first);
      value_rows[row] = load_any<N>(source.values + first);
    }
    // Some block's next tile.
    prefetch_tile(source.keys, to.tiles * kTile, (tile + gridDim.x) * kTile, kTile);
    prefetch_tile(source.values, to.tiles * kTile, (tile + gridDim.x) * kTile, kTile);
    const std::int64_t next_tile = threadIdx.x == 0 ? counts.take() : 0;
    unsigned cells[kStagedPerThread];
#pragma unroll
    for (int i = 0; i < kStagedPerThread; ++i)
      cells[i] = source.bin_of(key_rows[i / N].items[i % N]);
    __syncthreads();  // the last tile has left the staging
    if (threadIdx.x == 0) staging.next_tile = next_tile;
    const unsigned packs =
        staging.sorter.sort(cells, source.bin_of.bins, to, [&](int i, unsigned entry) {
          reinterpret_cast<Value*>(staging.values)[entry] = value_rows[i / N].items[i % N];
        });
    staging.sorter.copy_out(staging.values, packs, staged + tile * to.tile_packs);
    staging.sorter.publish(packs, tile, to);
  }
  counts.wait_for_all(own_tiles, to.tiles);
}

// If many lanes collided, a cell is hot, and they merge their amounts first.
template <class Sink>
__device__ void add_after_collision(Sink sink, unsigned cell, typename Sink::Partial amount) {
  constexpr int kMostByChance = 4;
  const unsigned lanes = __activemask();
  if (__popc(lanes) > kMostByChance) {
    const unsigned peers = __match_any_sync(lanes, cell);
    amount = total_at_first_peer(lanes, peers, amount);
    if (rank_in(peers) != 0) return;
  }
  sink(cell, amount);
}

template <class Source, class Value, class Sink>
__device__ void sum_buckets(const Source& source, const ItemPartition& from,
                            const ValuePack<Value>* staged, Sink sink) {
  struct Items {
    ItemPartition::Pack entries;
    ValuePack<Value> values;
  };
  constexpr int N = ItemPartition::kPackItems;
  auto& walker = *dynamic_shared<SegmentWalker<ItemPartition>>();
  auto* copy = reinterpret_cast<typename Sink::Partial*>(&walker + 1);
  reduce_buckets(
      walker, from, copy, source.bin_of.bins, sink,
      [&](std::int64_t pack) {
        return Items{load_once<N>(from.packs[pack].items), load_once<N>(staged[pack].items)};
      },
      [&](const Items& items, Sink bucket) {
#pragma unroll
        for (int i = 0; i < N; ++i) {
          const unsigned entry = items.entries.items[i];
          if (entry >= from.width()) continue;
          const auto amount = Sink::partial_of(source.value_of(items.values.items[i]));
          // A loop here is slower even where nothing collides, and far slower than global atomics
          // on a hot cell that the sample has missed.
          if (!try_add_shared(copy + spread_over_banks(entry), amount))
            add_after_collision(bucket, entry, amount);
        }
      });
}

template <class Source, class Sink>
CONTEND_HIDDEN __global__ void __launch_bounds__(kCacheThreads)
    sum_by_sample(Source source, Sink sink, int slot_bits, SampleScale scale,
                  ItemPartition partition, ValuePack<typename Source::Value>* staged,
                  TileCounts* counts) {
  if (!sample_keys<kCacheThreads>(source, scale, dynamic_shared<unsigned>()).is_spread())
    return reduce_through_cache(source, sink, slot_bits);
  wait_for_previous_kernel();
  const std::int64_t whole_tiles = partition.tiles * ItemPartition::kTileItems;
  for (std::int64_t i = whole_tiles + blockIdx.x * blockDim.x + threadIdx.x; i < source.n;
       i += gridDim.x * blockDim.x) {
    add_item(source, i, NoCache<Sink>{sink});
  }
  split_items(source, partition, staged, *counts);
  sum_buckets(source, partition, staged, sink);
}

// `Value` is the stored type.
template <class Value>
class SplitPlan {
 public:
  SplitPlan(std::int64_t n, std::int64_t cells, const Device& device)
      : layout_(n - n % ItemPartition::kTileItems, cells, widest_bucket<ItemPartition>(device)),
        possible_(layout_.possible() &&
                  sizeof(Staging<Value>) <= std::size_t(device.shared_bytes)) {}

  bool possible() const { return possible_; }

  void place_in(Storage& storage) {
    layout_.place_in(storage);
    staged_ = storage.take<ValuePack<Value>>(layout_.tiles * layout_.tile_packs);
    counts_ = storage.take<TileCounts>(1);
  }

  // It clears `first` before it adds anything.
  template <class Source, class Sink>
  CONTEND_HIDDEN cudaError_t run(const Source& source, Sink sink, Zeros<typename Sink::Cell> first,
                                 const Device& device, cudaStream_t stream) const {
    const CachePlan cache = plan_cache<Sink>(source, true, device);
    const std::size_t second_pass =
        sizeof(SegmentWalker<ItemPartition>) + shared_words_bytes(layout_.width() + 1);
    const Grid grid{device.sm_count, kCacheThreads,
                    std::max({cache.grid.shared_bytes, sizeof(Staging<Value>), second_pass}),
                    Start::early};
    CONTEND_TRY(clear(first.items, first.n, device, stream,
                      Zeros<unsigned long long>{layout_.totals, layout_.buckets},
                      Zeros<TileCounts>{counts_, 1}));
    return launch(sum_by_sample<Source, Sink>, grid, stream, source, sink, cache.bits,
                  SampleScale(sizeof(*sink.cells), device), layout_, staged_, counts_);
  }

 private:
  ItemPartition layout_;
  bool possible_;
  ValuePack<Value>* staged_ = nullptr;
  TileCounts* counts_ = nullptr;
};

}  // namespace contend::detail
