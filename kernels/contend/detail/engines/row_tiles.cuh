// Reduces rows with atomics, in one launch. A block takes a tile of consecutive items, and finds
// those with equal keys. If there are few, it is the plain atomic kernel. If they are in short
// runs, each thread merges its own. Otherwise it groups them, and each key takes one atomic per
// tile. It wins wherever the output stays in the L2 cache and a sort would take long beside the
// rows.
#pragma once

#include "contend/detail/engines/slices.cuh"
#include "contend/detail/engines/tile.cuh"
#include "contend/detail/launch.cuh"

namespace contend::detail {

constexpr int kTileBlocksPerSm = 4;
constexpr int kMostShareRows = 64;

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

template <class Sink>
constexpr unsigned kRowsInFlight = Sink::kReads ? 4 : 5;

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

// A block takes a part: one strip of one tile.
struct TilePlan {
  Strips strips;
  unsigned tile_items;
  unsigned tiles;
  GroupingRule grouping;
  const SampledChoice* chosen;  // null if there is no sample
  bool prefetches;
};

template <class Source, class Weights, class Reader, class Sink>
CONTEND_HIDDEN __global__ void __launch_bounds__(kRangeThreads, kTileBlocksPerSm)
    reduce_tiles(Source source, Weights weights, Reader reader, Sink sink, TilePlan plan) {
  __shared__ Tile<Sink, !kIsAbsent<Weights>> tile;
  if constexpr (kIsIndirect<Reader>) reader.weights = tile.weights();
  if (plan.chosen == nullptr) release_next_kernel();  // for the rounding of 16-bit sums
  wait_for_previous_kernel();
  const Slicing slicing{plan.chosen != nullptr ? plan.chosen->slices : 1};
  const unsigned bins =
      slicing.slices > 1 ? slicing.bins_of(source.bin_of.bins) : source.bin_of.bins;
  const unsigned strips = plan.strips.count;
  for (unsigned slice = 0; slice < slicing.slices; ++slice) {
    for (unsigned index = blockIdx.x / strips, strip = blockIdx.x % strips; index < plan.tiles;
         strip += gridDim.x, index += strip / strips, strip %= strips) {
      const unsigned first = index * plan.tile_items;
      const unsigned size = min(plan.tile_items, static_cast<unsigned>(source.n) - first);
      if (!kIsIndirect<Reader> && plan.prefetches) {
        PieceWalk walk(plan.strips, strip);
        for (int k = 0; k < kPiecesInFlight<Sink> && walk.row < size; ++k, walk.advance())
          prefetch_line(reader.rows.address(first + walk.row, walk.piece()));
      }
      const Merging merging =
          tile.fill(source, weights, {first, size, slice * bins, bins}, plan.grouping);
      if (merging != Merging::none) {
        reduce_range<kRowsInFlight<Sink>>(
            merging == Merging::all ? tile.group(size) : tile.entries(size), reader, sink,
            tile.totals(), plan.strips, strip, 0, 1,
            [](bool, unsigned, unsigned, const auto&) { return false; }, merging == Merging::runs);
      } else {
        update_each_row(tile.entries(size), reader, sink, PieceWalk(plan.strips, strip));
      }
      __syncthreads();
    }
  }
}

// For up to 2^30 items. The source's values are the indices that `reader` takes.
template <class Source, class Weights, class Reader, class Sink>
CONTEND_HIDDEN cudaError_t launch_tiles(const Source& source, Weights weights, Reader reader,
                                        Sink sink, GroupingRule grouping,
                                        const SampledChoice* chosen, Start start,
                                        const Device& device, cudaStream_t stream) {
  // Strips of 512 bytes, unless a row of single elements fits the block whole. They end with a
  // sector.
  const std::int64_t pieces = reader.rows.width / Sink::N;
  const Strips strips(pieces,
                      Sink::N > 1               ? kWarp
                      : pieces <= kRangeThreads ? pieces
                                                : 4 * kWarp,
                      Sink::N > 1 ? 2 : 8);
  // As large as tiles can be if all blocks have equally many, since larger ones merge more.
  const std::int64_t blocks = kTileBlocksPerSm * device.sm_count;
  const std::int64_t most = std::min<std::int64_t>(kMostTileItems, strips.shares * kMostShareRows);
  const std::int64_t rounds = ceil_div(ceil_div(source.n, most) * strips.count, blocks);
  const std::int64_t wanted = std::max<std::int64_t>(rounds * blocks / strips.count, 1);
  // A thread can load four rows in the time of one. It takes more, to merge more of a run, if the
  // job is long enough to keep the SMs busy then.
  const std::int64_t even = ceil_div(source.n, wanted);
  const std::int64_t least = (even > 2 * strips.shares ? 8 : 4) * strips.shares;
  const auto tile_items = static_cast<unsigned>(std::min(std::max(even, least), most));
  const auto tiles = static_cast<unsigned>(ceil_div(source.n, tile_items));
  // A single round is all latency, so its values should not have to wait for its keys.
  const TilePlan plan{strips, tile_items, tiles, grouping, chosen, rounds == 1};
  return launch(reduce_tiles<Source, Weights, Reader, Sink>,
                {std::min(std::int64_t{tiles} * strips.count, blocks), kRangeThreads, 0, start},
                stream, source, weights, reader, sink, plan);
}

}  // namespace contend::detail
