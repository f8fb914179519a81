// The layout between the two passes of a partitioned job. The first pass sorts each tile by the
// high bits of the bin, its bucket, and writes the low bits as 16-bit entries. The second adds up
// each bucket in shared memory.
#pragma once

#include "contend/detail/read.cuh"
#include "contend/detail/rounding.cuh"

namespace contend::detail {

constexpr int kMostBuckets = 64;

// A tile's entries of one bucket are a segment. Segments are padded to whole packs, so that the
// second pass reads nothing but aligned vectors.
template <int TileItems, int PackItems>
struct Partition {
  static constexpr int kTileItems = TileItems;
  static constexpr int kPackItems = PackItems;
  static constexpr int kTilePacks = kTileItems / kPackItems + kMostBuckets;
  using Pack = Vector<std::uint16_t, kPackItems>;

  // As few buckets as `most_width` bins each allow, since that makes segments long.
  Partition(std::int64_t n, std::int64_t bins, std::int64_t most_width)
      : tiles(ceil_div(n, kTileItems)) {
    while (low_bits > 0 && width() > most_width) --low_bits;
    buckets = static_cast<int>(ceil_div(bins, width()));
  }

  bool possible() const { return buckets <= kMostBuckets; }
  __host__ __device__ unsigned width() const { return 1U << low_bits; }

  // `totals` and then `starts`, in whole cache lines.
  std::size_t index_bytes() const {
    const std::size_t starts_bytes = (buckets + 1) * tiles * sizeof(*starts);
    return ceil_div(kMostBuckets * sizeof(*totals) + starts_bytes, kLine) * kLine;
  }
  std::size_t bytes() const { return kLine + index_bytes() + tiles * kTilePacks * sizeof(Pack); }

  // Points the arrays into `temp`, of any alignment. They end on a cache line.
  void place_in(void* temp) {
    char* base = align_temp<char>(temp, kLine);
    totals = reinterpret_cast<unsigned long long*>(base);
    starts = reinterpret_cast<std::uint16_t*>(totals + kMostBuckets);
    packs = reinterpret_cast<Pack*>(base + index_bytes());
  }

  int low_bits = 15;  // padding entries are width()
  int buckets = 0;
  std::int64_t tiles;
  unsigned long long* totals = nullptr;  // [bucket]: packs in all tiles; zero beforehand
  std::uint16_t* starts = nullptr;       // [bucket, and one for the end][tile]: a first pack
  Pack* packs = nullptr;                 // [tile][kTilePacks]

 private:
  static constexpr std::size_t kLine = 128;
};

}  // namespace contend::detail
