// Reduces rows with atomics, in one launch. A block takes a tile of consecutive items, and finds
// those with equal keys. If there are few, it is the plain atomic kernel. Otherwise it groups them,
// and each key takes one atomic per tile. It wins wherever the output stays in the L2 cache and a
// sort would take long beside the rows themselves.
#pragma once

#include "contend/detail/engines/row_range.cuh"
#include "contend/detail/engines/slices.cuh"
#include "contend/detail/launch.cuh"

namespace contend::detail {

constexpr int kTileItemsPerThread = 4;
constexpr int kMostTileItems = kRangeThreads * kTileItemsPerThread;
constexpr int kTileBlocksPerSm = 4;

// In shared memory.
template <class Sink, bool kHasWeights>
class Tile {
 public:
  using Partial = typename Sink::Partial;

  struct Entries {
    const Entry* entries;
    unsigned size;

    __device__ Entry operator[](unsigned i) const {
      return i < size ? entries[i] : Entry{kNoKey, 0};
    }
  };

  // The whole block calls it, for items [first, first + size). Keys outside [least, least + bins)
  // get kNoKey. If it groups the entries by key, it leaves those out, and sets `grouped`.
  template <class Source, class Weights>
  __device__ Entries fill(const Source& source, [[maybe_unused]] const Weights& weights,
                          unsigned first, unsigned size, unsigned least, unsigned bins,
                          bool& grouped) {
    typename Source::Item items[kTileItemsPerThread]{};
    [[maybe_unused]] Partial own_weights[kTileItemsPerThread]{};
    for_own(size, [&](int k, unsigned i) {
      items[k] = source.load(first + i);
      if constexpr (kHasWeights) own_weights[k] = AsWeight<Partial>{}(weights[first + i]);
    });
    fill_shared(groups_.slots, sizeof(groups_.slots), kFree);
    own_counts() = {};
    Entry own[kTileItemsPerThread]{};
    const auto put = [&](int k, unsigned at) {
      entries_[at] = own[k];
      if constexpr (kHasWeights) weights_[at] = own_weights[k];
    };
    for_own(size, [&](int k, unsigned i) {
      own[k] = entry_of(source, items[k]);
      if (own[k].key - least >= bins) own[k].key = kNoKey;
      put(k, i);
    });
    __syncthreads();

    unsigned leaders[kTileItemsPerThread];
    unsigned ranks[kTileItemsPerThread]{};
    bool is_hot = false;
    for_own(size, [&](int k, unsigned i) {
      if (own[k].key == kNoKey) return;
      leaders[k] = leader_of(own[k].key, i);
      ranks[k] = atomicAdd(groups_.counts + leaders[k], 1U);
      is_hot |= ranks[k] >= kHotRank;
    });
    is_hot = __syncthreads_or(is_hot);
    grouped = is_hot || 4 * __syncthreads_count(ranks[0] > 0) > min(size, kRangeThreads);
    if (!grouped) return {entries_, size};

    const unsigned kept = turn_counts_into_places();
    __syncthreads();
    for_own(size, [&](int k, unsigned) {
      if (own[k].key != kNoKey) put(k, groups_.counts[leaders[k]] + ranks[k]);
    });
    __syncthreads();
    return {entries_, kept};
  }

  __device__ const Partial* weights() const { return kHasWeights ? weights_ : nullptr; }

  // Free once fill() has grouped the entries.
  __device__ RangeTotals<Sink>& totals() { return totals_; }

 private:
  static constexpr unsigned kFree = 0xFFFFFFFFU;
  static constexpr int kSlotBits = 11;
  static constexpr unsigned kHotRank = 4;  // chance alone seldom gives a key five items
  using Counts = Vector<unsigned, kTileItemsPerThread>;

  template <class Visit>
  __device__ static void for_own(unsigned size, Visit visit) {
#pragma unroll
    for (int k = 0; k < kTileItemsPerThread; ++k) {
      if (const unsigned i = k * kRangeThreads + threadIdx.x; i < size) visit(k, i);
    }
  }

  // One item with this key, the same for all. The table has more slots than a tile has items, so
  // the search ends. Relaxed: a slot changes once, and the compare-and-swap decides to what.
  __device__ unsigned leader_of(unsigned key, unsigned item) {
    for (unsigned slot = key * 0x9E3779B1U >> (32 - kSlotBits);;
         slot = (slot + 1) % (1 << kSlotBits)) {
      const unsigned found = atomicCAS(groups_.slots + slot, kFree, item);
      if (found == kFree) return item;
      if (entries_[found].key == key) return found;
    }
  }

  __device__ Counts& own_counts() { return reinterpret_cast<Counts*>(groups_.counts)[threadIdx.x]; }

  __device__ unsigned turn_counts_into_places() {
    Counts counts = own_counts();
    unsigned sum = 0;
#pragma unroll
    for (const unsigned count : counts.items) sum += count;
    unsigned all = 0;
    unsigned place = sum_of_earlier_threads(sum, groups_.warp_sums, all);
#pragma unroll
    for (unsigned& count : counts.items) {
      const unsigned next = place + count;
      count = place;
      place = next;
    }
    own_counts() = counts;
    return all;
  }

  struct Groups {
    alignas(16) unsigned slots[1 << kSlotBits];
    unsigned counts[kMostTileItems];  // by leader
    unsigned warp_sums[kRangeThreads / kWarp];
  };

  union {
    Groups groups_;
    RangeTotals<Sink> totals_;
  };
  Entry entries_[kMostTileItems];
  Partial weights_[kHasWeights ? kMostTileItems : 1];
};

// Counts through a strip's pieces row by row, so that a warp's atomics are coalesced.
struct PieceWalk {
  __device__ PieceWalk(const Strips& strips, unsigned strip)
      : first(strip * strips.columns),
        columns(min(strips.columns, strips.pieces - first)),
        row(threadIdx.x / columns),
        column(threadIdx.x % columns),
        row_step(kRangeThreads / columns),
        column_step(kRangeThreads % columns) {}

  __device__ unsigned piece() const { return first + column; }

  __device__ void advance() {
    row += row_step;
    column += column_step;
    if (column >= columns) column -= columns, ++row;
  }

  unsigned first, columns, row, column, row_step, column_step;
};

template <class Sink>
constexpr int kPiecesInFlight = Sink::N == 1 ? 8 : 4;

template <class Entries, class Reader, class Sink>
__device__ void update_each_row(const Entries& entries, const Reader& reader, const Sink& sink,
                                PieceWalk walk) {
  constexpr int kBatch = kPiecesInFlight<Sink>;
  while (walk.row < entries.size) {
    unsigned keys[kBatch];
    unsigned pieces[kBatch];
    typename Reader::Loaded loaded[kBatch]{};
    typename Sink::Before before[kBatch]{};
#pragma unroll
    for (int k = 0; k < kBatch; ++k, walk.advance()) {
      const Entry entry = entries[walk.row];
      keys[k] = entry.key;
      pieces[k] = walk.piece();
      if (entry.key == kNoKey) continue;
      loaded[k] = reader.load(entry.index, walk.row, pieces[k]);
      before[k] = sink.load(entry.key, pieces[k]);
    }
#pragma unroll
    for (int k = 0; k < kBatch; ++k) {
      if (keys[k] != kNoKey) sink.update(keys[k], pieces[k], before[k], reader.partials(loaded[k]));
    }
  }
}

// What a sample has chosen, for the kernels after it.
struct SampledChoice {
  unsigned slices;  // 0 if the tiles are not wanted
  bool sorts;
};

// `chosen` is null if there is no sample.
template <class Source, class Weights, class Reader, class Sink>
CONTEND_HIDDEN __global__ void __launch_bounds__(kRangeThreads, kTileBlocksPerSm)
    reduce_tiles(Source source, Weights weights, Reader reader, Sink sink, Strips strips,
                 unsigned tile_items, const SampledChoice* chosen) {
  __shared__ Tile<Sink, !kIsAbsent<Weights>> tile;
  if constexpr (Reader::kIsIndirect) reader.weights = tile.weights();
  const auto n = static_cast<unsigned>(source.n);
  const std::uint64_t parts = std::uint64_t{(n - 1) / tile_items + 1} * strips.count;
  if (!Reader::kIsIndirect && chosen == nullptr && parts <= gridDim.x) {
    // A short input is all latency, so its values should not have to wait for its keys.
    PieceWalk walk(strips, blockIdx.x % strips.count);
    const unsigned first = blockIdx.x / strips.count * tile_items;
    for (int k = 0; k < kPiecesInFlight<Sink> && walk.row < min(tile_items, n - first); ++k) {
      prefetch_line(reader.rows.address(first + walk.row, walk.piece()));
      walk.advance();
    }
  }
  wait_for_previous_kernel();
  const Slicing slicing{chosen != nullptr ? chosen->slices : 1};
  for (unsigned slice = 0; slice < slicing.slices; ++slice) {
    const unsigned bins = slicing.bins_of(source.bin_of.bins);
    for (std::uint64_t part = blockIdx.x; part < parts; part += gridDim.x) {
      const auto strip = static_cast<unsigned>(part % strips.count);
      const unsigned first = static_cast<unsigned>(part / strips.count) * tile_items;
      bool grouped = false;
      const auto entries = tile.fill(source, weights, first, min(tile_items, n - first),
                                     slice * bins, bins, grouped);
      if (grouped) {
        reduce_range(entries, reader, sink, tile.totals(), strips, strip, 0, 1,
                     [](bool, unsigned, unsigned, const auto&) { return false; });
      } else {
        update_each_row(entries, reader, sink, PieceWalk(strips, strip));
      }
      __syncthreads();
    }
  }
}

// For up to 2^31 items. The source's values are the indices that `reader` takes.
template <class Source, class Weights, class Reader, class Sink>
CONTEND_HIDDEN cudaError_t launch_tiles(const Source& source, Weights weights, Reader reader,
                                        Sink sink, const SampledChoice* chosen, Start start,
                                        const Device& device, cudaStream_t stream) {
  // Strips of 512 bytes, unless a row of single elements fits the block whole.
  const std::int64_t pieces = reader.rows.width / Sink::N;
  const Strips strips(pieces, Sink::N > 1 ? kWarp : pieces <= kRangeThreads ? pieces : 4 * kWarp);
  // As large as tiles can be if all blocks have equally many, since larger ones merge more.
  constexpr std::int64_t kMostShareRows = 64;
  const std::int64_t blocks = kTileBlocksPerSm * device.sm_count;
  const std::int64_t most = std::min<std::int64_t>(kMostTileItems, strips.shares * kMostShareRows);
  const std::int64_t rounds = ceil_div(ceil_div(source.n, most) * strips.count, blocks);
  const std::int64_t tiles = std::max<std::int64_t>(rounds * blocks / strips.count, 1);
  const std::int64_t tile_items =
      std::clamp<std::int64_t>(ceil_div(source.n, tiles), strips.shares, most);
  const std::int64_t parts = ceil_div(source.n, tile_items) * strips.count;
  return launch(reduce_tiles<Source, Weights, Reader, Sink>,
                {std::min(parts, blocks), kRangeThreads, 0, start}, stream, source, weights, reader,
                sink, strips, static_cast<unsigned>(tile_items), chosen);
}

}  // namespace contend::detail
