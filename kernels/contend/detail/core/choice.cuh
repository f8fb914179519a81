// Chooses the engine of a reduction by key, from its sizes. Where the best one depends on the keys
// too, the choice says that a sample is to decide. That happens on the GPU, so the host never
// waits.
#pragma once

#include <cmath>
#include <numeric>

#include "contend/detail/core/costs.cuh"
#include "contend/detail/engines/columns.cuh"
#include "contend/detail/engines/exact_sums.cuh"
#include "contend/detail/engines/key_sort.cuh"
#include "contend/detail/engines/one_block.cuh"
#include "contend/detail/engines/packed_copy.cuh"
#include "contend/detail/engines/partitioned_counts.cuh"
#include "contend/detail/engines/partitioned_sums.cuh"
#include "contend/detail/engines/row_tiles.cuh"
#include "contend/detail/engines/short_input.cuh"

namespace contend::detail {

enum class Engine {
  one_block,    // counts only
  copy,         // counts only
  packed_copy,  // counts only
  halves,       // counts only
  columns,      // values only
  short_cache,
  cache,
  partition,
  leaders,  // 16-bit sums only
  exact,    // float sums only
  tiles,    // rows only
  sort,
};

struct Choice {
  Engine engine;
  // Whether the input is long enough for a sample, which may prefer the cache to this engine.
  bool samples = false;
  // What the cache or the tiles do if the sample finds that many strays. With 0 slices, the tiles
  // leave the job to the sort.
  Slicing slicing{};
  unsigned strip_pieces = 0;  // see SortedRows
  int column_bits = 0;        // see column_bits_for()
};

// Each row takes 4 bytes of storage, however few the items are.
constexpr std::int64_t kMostRowsForLeaders = 1 << 25;

inline double cost_of_sorting(std::int64_t n, std::int64_t bins, const Device& device) {
  constexpr int kLaunches = 9;
  return n * costs::kSortPass * KeySort::passes_for(bins) + kLaunches * costs::of_launch(device);
}

// The cache of hot keys, for `item_bytes` per item and an output of `output_bytes`.
inline Choice choose_cache(std::int64_t n, int item_bytes, double output_bytes,
                           const Device& device) {
  if (is_short(n, device)) return {Engine::short_cache};
  // Narrow keys reach few cells. With fewer items, most are the first in their sector, and miss
  // either way.
  if (item_bytes < 4 || !costs::sample_pays(n, device) || n < output_bytes / 16)
    return {Engine::cache};
  // A slice's own misses are sequential, which saves about half of what the random ones cost.
  const std::int64_t slices = costs::slices_for(output_bytes, device);
  const double share = static_cast<double>((slices - 1) * item_bytes) / (costs::kMiss / 2);
  if (share > 1) return {Engine::cache};
  constexpr double kMostStrays = 0.7;  // the sample hides some
  return {Engine::cache,
          false,
          {static_cast<unsigned>(slices),
           static_cast<unsigned>(std::min(share, kMostStrays) * KeySample::kSize) + 1}};
}

// Byte keys come four times as fast as words, so each lane gets its own copy of the bins.
template <class Sample>
constexpr int kCopyColumns = sizeof(Sample) == 1 ? kWarp : 1;

// The samples can reach the first `reach` of the bins.
template <class Sample>
Choice choose_for_counts(std::int64_t n, std::int64_t bins, std::int64_t reach, int counter_bytes,
                         const Device& device) {
  if (suits_one_block(n, bins)) return {Engine::one_block};
  // Each SM clears and flushes its copy, which needs enough keys to repay it. Byte keys have
  // no other engine.
  constexpr std::int64_t kLeastKeysPerCopiedBin = 16;
  const auto fits = [&](std::size_t bytes) {
    return (sizeof(Sample) == 1 || n >= kLeastKeysPerCopiedBin * reach) &&
           bytes <= std::size_t(device.shared_bytes);
  };
  const bool is_long = costs::sample_pays(n, device);
  if (fits(shared_copy_bytes<kCopyColumns<Sample>>(reach))) return {Engine::copy};
  if (sizeof(Sample) >= 2 && fits(packed_copy_bytes<1>(reach)))
    return {Engine::packed_copy, is_long};
  if (sizeof(Sample) >= 2 && fits(packed_copy_bytes<2>(reach))) return {Engine::halves, is_long};
  // Two passes move a key's bytes about three times, in place of a turn. They start and flush in
  // the time of 13 launches. Narrow keys would grow by partitioning. So few bins that they fit in
  // shared memory need no storage at any n.
  const double saved = costs::kTurn - 3 * sizeof(unsigned);
  if (sizeof(Sample) >= 4 && packed_copy_bytes<2>(reach) > std::size_t(device.shared_bytes) &&
      n * saved >= 13 * costs::of_launch(device) &&
      PartitionPlan<Sample>(n, reach, device).possible()) {
    return {Engine::partition, true};
  }
  return choose_cache(n, sizeof(Sample), static_cast<double>(reach) * counter_bytes, device);
}

// Wider sums would move so many bytes that two passes gain nothing, and narrower keys would grow.
// Only sums are built for it.
template <class Source, class Sink>
constexpr bool kMayPartition = std::is_same_v<typename Sink::Op, Add> &&
                               sizeof(typename Sink::Partial) == 4 &&
                               sizeof(typename Source::Value) <= 4 &&
                               sizeof(typename Source::Key) >= 4;

// For single values, in any order.
template <class Source, class Sink>
Choice choose_for_values(std::int64_t n, std::int64_t cells, const Device& device) {
  const double output_bytes = static_cast<double>(cells) * sizeof(typename Sink::Cell);
  if constexpr (kIsHalf<typename Sink::Cell> && std::is_same_v<typename Sink::Op, Add>) {
    // Sums in floats are cleared, updated and read. The sort needs none, and leaders need few.
    const double sum_bytes = 2 * output_bytes;
    const double by_sums =
        2 * sum_bytes + n * (costs::kTurn + costs::kMiss * costs::miss_share(sum_bytes, device));
    const double by_sort = cost_of_sorting(n, cells, device) + n * 2 * costs::kTurn;
    const double by_leaders =
        costs::of_launch(device) / 4 + n * (2 * costs::kTurn + costs::kMiss / 2);
    if (is_short(n, device) && cells <= kMostRowsForLeaders &&
        by_leaders < std::min(by_sums, by_sort)) {
      return {Engine::leaders};
    }
    if (by_sort < by_sums) return {Engine::sort};
    return choose_for_values<Source, AddTo<float>>(n, cells, device);
  } else {
    if constexpr (kUpdatesCollide<typename Sink::Partial>) {
      // With fewer columns, a hot key is quicker in the cache. So is any key of a shorter input.
      constexpr int kLeastColumnBits = 4;
      const int bits = column_bits_for<typename Sink::Partial>(n, cells, device);
      if (n >= 2 * kCopyThreads * device.sm_count && bits >= kLeastColumnBits)
        return {Engine::columns, false, {}, 0, bits};
    }
    if constexpr (kMayPartition<Source, Sink>) {
      // The cache holds half of a smaller output or more.
      constexpr std::int64_t kLeastCells = 1 << 15;
      if (costs::sample_pays(n, device) && cells >= kLeastCells &&
          SplitPlan<typename Source::Value>(n, cells, device).possible()) {
        return {Engine::partition, true};
      }
    }
    return choose_cache(n, Source::kItemBytes, output_bytes, device);
  }
}

// For single floats, in a fixed order.
template <class Partial>
Choice choose_for_fixed_order(std::int64_t n, std::int64_t cells, const Device& device) {
  if (sizeof(Partial) != 4 || n > Bands::kMostItems) return {Engine::sort};
  const std::int64_t sums = cells * Bands(n).count();
  // The sums are cleared and read. Most values lie in two bands.
  const double misses = costs::miss_share(2.0 * cells * sizeof(Bands::Sum), device);
  const double exactly = 2.0 * sums * sizeof(Bands::Sum) + 3 * costs::of_launch(device) +
                         n * (costs::kTurn + costs::kMiss * misses);
  const double by_sort =
      cost_of_sorting(n, cells, device) + n * costs::kTurn / 2 + 2 * costs::of_launch(device);
  return {sums <= kMostBins && exactly < by_sort ? Engine::exact : Engine::sort};
}

struct RowJob {
  std::int64_t n;
  std::int64_t rows;
  std::int64_t value_bytes;  // of a row
  std::int64_t total_bytes;  // of a row that the tiles update
  // For each sector of such a row. They are more than 1 if an update is not a single atomic, and
  // for the sort also if a thread's piece is not.
  double tile_turns;
  double sort_turns;
  bool needs_sums;  // the tiles update an array of floats in place of the output
  bool has_fixed_order;
  bool has_weights;
  std::int64_t gathered_rows;  // 0 if each item has its own

  // A row that does not fill its sectors shares some with its neighbours.
  double sectors() const { return (total_bytes - std::gcd(total_bytes, 32)) / costs::kSector + 1; }

  // Of `items` uniform keys.
  double distinct_among(double items) const { return -rows * std::expm1(-items / rows); }
};

// Gathered rows are read many times. In strips, they come from the L2 cache after the first.
inline unsigned strip_pieces_for(const RowJob& job, const Device& device) {
  constexpr unsigned kPieceBytes = 16;
  constexpr unsigned kLeastPieces = 8;  // a cache line
  const auto slices = [&](std::int64_t row_bytes) {
    return costs::slices_for(static_cast<double>(job.gathered_rows) * row_bytes, device);
  };
  // Every block then keeps two whole rows open, which takes storage.
  constexpr std::int64_t kMostRowBytes = 16 << 10;
  if (job.total_bytes > kMostRowBytes) return 0;
  if (job.n < 4 * job.gathered_rows || slices(job.value_bytes) == 1) return 0;
  for (unsigned pieces = kWarp; pieces > kLeastPieces; pieces /= 2) {
    if (slices(pieces * kPieceBytes) == 1) return pieces;
  }
  return slices(kLeastPieces * kPieceBytes) <= 2 ? kLeastPieces : 0;
}

// Grouping makes a short job longer by more than a launch, which only a hot key repays.
inline GroupingRule grouping_for(const RowJob& job, const Device& device) {
  constexpr unsigned kLeastHotCount = 4;  // chance alone seldom gives that
  const double spread = job.n * job.sectors() * costs::kTurn;
  if (spread > 3 * costs::of_launch(device)) return {0, kLeastHotCount};
  const double hot_items =
      (spread + 2 * costs::of_launch(device)) / costs::of_hot_row(job.sectors(), device);
  const auto count = static_cast<unsigned>(std::min(hot_items / job.n, 2.0) * kRangeThreads);
  const auto stride = static_cast<unsigned>(job.n / kRangeThreads);
  // An odd stride meets every phase of a short cycle of keys.
  return {stride > 0 ? (stride - 1) | 1 : 0, std::max(count, kLeastHotCount)};
}

inline Choice choose_for_rows(const RowJob& job, const Device& device) {
  const Choice sort{Engine::sort, false, {}, strip_pieces_for(job, device)};
  if (job.has_fixed_order || job.n > KeySort::kMostKeys) return sort;
  const auto n = static_cast<double>(job.n);
  const double output_bytes = static_cast<double>(job.rows) * job.total_bytes;
  const double launch = costs::of_launch(device);
  const double turns = job.sectors() * costs::kTurn;
  const double touched = job.distinct_among(n);

  // A tile merges if there are few rows. The reads overlap with the atomics, except for a third.
  const double tile = std::clamp<double>(16.0 * kRangeThreads * kMostShareRows / job.total_bytes,
                                         kMostTileItems / 2, kMostTileItems);
  const double unmerged = job.rows < tile ? job.distinct_among(tile) / tile : 1;
  // Merging single elements takes more instructions than memory can hide.
  const double reads = 1.05 * std::pow(std::min(job.tile_turns, 1.5), unmerged < 1 ? 2 : 0);
  const double by_tiles = n * std::max(reads * job.value_bytes,
                                       job.value_bytes / 3.0 + unmerged * turns * job.tile_turns) +
                          (job.needs_sums ? 2 * output_bytes + 2 * launch : 0);
  // Every engine misses the first time that it touches a row. Only the tiles miss again.
  const double misses = (n - touched) * costs::miss_share(output_bytes, device) *
                        std::max(2 * job.sectors() * costs::kSector, costs::kMiss);
  // Each slice reads the keys again, and rows that share a sector with those that it wants. It
  // takes as long for a tile of wide rows, which has few.
  const bool may_slice = job.total_bytes <= 128 && job.gathered_rows == 0;
  const std::int64_t slices = may_slice ? costs::slices_for(output_bytes, device) : 1;
  const double by_slices =
      by_tiles + n * (slices - 1) * (24 + (job.value_bytes < 64 ? job.value_bytes : 0));
  // A narrow row that is read out of order wastes much of what memory sends.
  const double by_sort =
      cost_of_sorting(job.n, job.rows, device) +
      n * (1.1 * std::max<double>(job.value_bytes, 96) + job.has_weights * costs::kSortPass) +
      touched * turns * (job.sort_turns - 1);

  const double by_leaders = 2.5 * launch + n * (6 * job.total_bytes + 4 * costs::kTurn);
  if (job.needs_sums && 2 * job.n <= job.rows && job.rows <= kMostRowsForLeaders &&
      by_leaders < std::min(by_tiles + misses, by_sort)) {
    return {Engine::leaders};
  }

  // The sort does not mind hot keys, so it gets the close calls.
  const bool sort_wins = 0.92 * by_sort <= by_tiles;
  const bool sample_is_cheap = by_sort > 100 * launch && job.n >= KeySample::kLeastKeys;
  if (sort_wins) {
    // Long runs are quicker still in tiles.
    const bool may_have_runs = job.n >= 4 * job.rows && !job.needs_sums && sort.strip_pieces == 0;
    return may_have_runs && sample_is_cheap ? Choice{Engine::tiles, true, {0, 0}} : sort;
  }
  const double if_spread = slices > 1 ? std::min(by_sort, by_slices) : by_sort;
  if (by_tiles + misses <= if_spread + 2 * launch || job.n < KeySample::kLeastKeys)
    return {Engine::tiles};
  if (job.needs_sums && if_spread == by_sort) return sort;
  constexpr double kSeen = 0.8;  // the sample hides some strays
  const double least_strays = kSeen * (if_spread - by_tiles) / misses * KeySample::kSize;
  return {Engine::tiles,
          true,
          {if_spread == by_sort ? 0 : static_cast<unsigned>(slices),
           static_cast<unsigned>(least_strays) + 1},
          sort.strip_pieces};
}

}  // namespace contend::detail
