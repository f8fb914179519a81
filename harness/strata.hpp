// Which addresses each array takes in each placement.
//
// An array's possible addresses are sorted by latency and cut into as many equal groups (strata) as
// there are placements. Each array visits each stratum once. So near and far addresses always
// appear in their true proportions, which a few random addresses would not guarantee.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

namespace contend::bench {

// Marks an array whose words threads contend for. If the workload has `placements`, it moves before
// each reset(), and loses its contents. So ask for its address in `run`, and keep no pointer into
// it.
struct Contended {
  // A large array usually moves by less than its size, which is enough to move its hot words. This
  // gives it other pages altogether, for a time that depends on how evenly they fill the cache. It
  // takes up to 1 GiB more memory.
  bool moves_far = false;
};

inline constexpr Contended kContended;

// The offsets that an array may take: multiples of `alignment`, below `range`.
//
// They keep the array aligned to its own size, as it is at the start of any page. At other offsets
// its lines are spread over the slices less evenly, which is an effect of alignment, not of pages.
struct OffsetRange {
  static constexpr std::size_t kPageBytes =
      2 << 20;  // one page has lines in every slice of the cache
  static constexpr std::size_t kLeastAlignment = 256;  // what cudaMalloc promises
  static constexpr std::size_t kMostOffsets = 512;     // that are worth telling apart

  explicit OffsetRange(std::size_t bytes, Contended how = {})
      : alignment(std::clamp(std::bit_ceil(bytes), kLeastAlignment, kPageBytes)),
        range(std::max(std::clamp(kMostOffsets * alignment, kPageBytes, 32 * kPageBytes),
                       how.moves_far ? std::min(8 * std::bit_ceil(bytes), 512 * kPageBytes) : 0)) {}

  std::size_t alignment;
  std::size_t range;
};

// `placements` is a power of two. Rotating its bits by the array's number makes near and far meet
// in every combination, for up to log2(placements) arrays. Any value of `shift` keeps all that.
inline unsigned stratum_of(unsigned array, unsigned placement, unsigned placements,
                           unsigned shift) {
  if (placements == 1) return 0;
  const unsigned bits = std::countr_zero(placements);
  const unsigned turn = array % bits;
  return ((placement << turn | placement >> (bits - turn)) ^ shift) & (placements - 1);
}

// The placement to try at each turn. After two turns, and again after four, every array has been
// near as often as far, so a case may stop there.
inline int placement_in_turn(int turn, int placements) {
  if (placements == 1) return 0;
  const int pattern = turn / 2 * 0b10101 % (placements / 2);
  return turn % 2 == 0 ? pattern : placements - 1 - pattern;
}

}  // namespace contend::bench
