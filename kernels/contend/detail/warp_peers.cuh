// Finds the lanes of a warp that share an address, at little cost where none do.
//
// lanes_sharing() is one instruction, but it takes time for each distinct address: with 32 of them,
// longer than the 32 atomics. Here it only settles what shuffles and votes leave in doubt.
#pragma once

#include <cstdint>

#include "contend/detail/warp.cuh"

namespace contend::detail {

constexpr unsigned kNobodyMerges = 0;

// The nearest of `lanes` below this one. From the lowest it goes round to the highest.
__device__ inline int previous_in(unsigned lanes) {
  const unsigned below = lanes & ((1U << lane_id()) - 1);
  return last_lane(below != 0 ? below : lanes);
}

__device__ inline bool lane_has_address(unsigned active, int lane, const void* address) {
  const auto own = reinterpret_cast<std::uintptr_t>(address);
  return __shfl_sync(active, own, lane) == own;
}

// The lanes whose `word` has the same 8-bit hash as this lane's.
__device__ inline unsigned lanes_with_same_hash(unsigned active, unsigned word) {
  const unsigned hash = word * 0x9E3779B1U >> 24;
  unsigned same = active;
#pragma unroll
  for (unsigned bit = 1; bit < 256; bit *= 2) {
    const bool is_set = (hash & bit) != 0;
    const unsigned set = __ballot_sync(active, is_set);
    same &= is_set ? set : ~set;
  }
  return same;
}

// The `active` lanes call it together. Each gets its peers: the lanes with its address, itself
// included. If merging would save too little, they all get kNobodyMerges.
template <class T>
__device__ unsigned peers_to_merge(unsigned active, const T* address) {
  const auto bits = reinterpret_cast<std::uintptr_t>(address);
  const auto word = static_cast<unsigned>(bits);
  const unsigned before = __shfl_sync(active, word, previous_in(active));
  // Addresses that ascend, as coalesced ones do, fall only from the last lane to the first.
  const unsigned not_rising = __ballot_sync(active, word <= before);
  if ((not_rising & (not_rising - 1)) == 0) return kNobodyMerges;

  int all_same = 0;
  __match_all_sync(active, bits, &all_same);
  if (all_same != 0) return active;

  // Sorted in either direction, with at most two lanes per address on average.
  const int rises = __popc(active & ~not_rising);
  const int falls = __popc(__ballot_sync(active, word < before));
  if (min(rises, falls) == 1 && 2 * (rises + falls) >= __popc(active)) return kNobodyMerges;

  const unsigned likely = lanes_with_same_hash(active, word / sizeof(T));
  if (__all_sync(active, likely == 1U << lane_id())) return kNobodyMerges;
  const unsigned wrong =
      __ballot_sync(active, !lane_has_address(active, previous_in(likely), address));
  if (wrong == 0) return likely;
  const bool in_doubt = (wrong & likely) != 0;
  const unsigned certain = lanes_sharing(active, in_doubt ? address : nullptr);
  return in_doubt ? certain : likely;
}

}  // namespace contend::detail
