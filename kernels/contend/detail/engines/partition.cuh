// The layout between the two passes of a partitioned job. The first pass sorts each tile by the
// high bits of the bin, its bucket, and writes the low bits as 16-bit entries. The second adds up
// each bucket in shared memory.
#pragma once

#include <algorithm>

#include "contend/detail/core/storage.cuh"
#include "contend/detail/read.cuh"
#include "contend/detail/rounding.cuh"

namespace contend::detail {

// A tile's entries of one bucket are a segment. Segments are padded to whole packs, so that the
// second pass reads nothing but aligned vectors.
template <int TileItems, int PackItems, int MostBuckets>
struct Partition {
  static constexpr int kTileItems = TileItems;
  static constexpr int kPackItems = PackItems;
  static constexpr int kMostBuckets = MostBuckets;
  using Pack = Vector<std::uint16_t, kPackItems>;

  // With the most padding, and in whole groups of 64 entries.
  static constexpr int packs_of_tile(int buckets) {
    return static_cast<int>(ceil_div(kTileItems + buckets * (kPackItems - 1), 64)) * 64 /
           kPackItems;
  }
  static constexpr int kMostTilePacks = packs_of_tile(kMostBuckets);

  // The first pass has this many counters. Each bucket gets as many as possible, up to one per
  // lane.
  static constexpr int kCounterBits = 11;

  // As few buckets as `most_width` bins each allow, since that makes segments long.
  Partition(std::int64_t n, std::int64_t bins, std::int64_t most_width)
      : tiles(ceil_div(n, kTileItems)) {
    while (low_bits > 0 && width() > most_width) --low_bits;
    buckets = static_cast<int>(std::min<std::int64_t>(ceil_div(bins, width()), kMostBuckets + 1));
    column_bits = std::min(kWarpBits, kCounterBits - bits_for(buckets));
    tile_packs = packs_of_tile(buckets);
  }

  bool possible() const { return buckets <= kMostBuckets; }
  __host__ __device__ unsigned width() const { return 1U << low_bits; }

  void place_in(Storage& storage) {
    totals = storage.take<unsigned long long>(buckets);
    starts = storage.take<std::uint16_t>((buckets + 1) * tiles);
    packs = storage.take<Pack>(tiles * tile_packs);
  }

  int low_bits = 15;  // padding entries are width()
  int buckets = 0;
  int column_bits = 0;
  int tile_packs = 0;
  std::int64_t tiles;
  unsigned long long* totals = nullptr;  // [bucket]: packs in all tiles; zero beforehand
  std::uint16_t* starts = nullptr;       // [bucket, and one for the end][tile]: a first pack
  Pack* packs = nullptr;                 // [tile][tile_packs]
};

}  // namespace contend::detail
