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

// The lanes whose address has the same 8-bit hash as this lane's.
__device__ inline unsigned lanes_with_same_hash(unsigned active, const void* address) {
  const unsigned hash =
      static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address)) * 0x9E3779B1U >> 24;
  unsigned same = active;
#pragma unroll
  for (unsigned bit = 1; bit < 256; bit *= 2) {
    const bool is_set = (hash & bit) != 0;
    const unsigned set = __ballot_sync(active, is_set);
    same &= is_set ? set : ~set;
  }
  return same;
}

__device__ inline unsigned peers_in_any_order(unsigned active, const void* address) {
  const unsigned likely = lanes_with_same_hash(active, address);
  if (__all_sync(active, likely == 1U << lane_id())) return kNobodyMerges;
  const unsigned wrong =
      __ballot_sync(active, !lane_has_address(active, previous_in(likely), address));
  if (wrong == 0) return likely;
  const bool in_doubt = (wrong & likely) != 0;
  const unsigned certain = lanes_sharing(active, in_doubt ? address : nullptr);
  const unsigned peers = in_doubt ? certain : likely;
  return __all_sync(active, peers == 1U << lane_id()) ? kNobodyMerges : peers;
}

// Out of line, because a kernel may have many calls, and their code should fit the instruction
// cache. Static for the same reason as fail().
static __device__ __noinline__ inline unsigned find_peers(unsigned active, const void* address) {
  const auto own = reinterpret_cast<std::uintptr_t>(address);
  const std::uintptr_t before = __shfl_sync(active, own, previous_in(active));
  const unsigned rising = __ballot_sync(active, own > before);
  const unsigned falling = __ballot_sync(active, own < before);
  if (rising == 0) return active;
  // Sorted addresses turn round once, between the last lane and the first. With at most two lanes
  // per address on average, merging would cost more than it saves.
  const bool sorted = (rising & (rising - 1)) == 0 || (falling & (falling - 1)) == 0;
  if (sorted && 2 * __popc(rising | falling) >= __popc(active)) return kNobodyMerges;
  return peers_in_any_order(active, address);
}

// The `active` lanes call it together. Each gets its peers: the lanes with its address, itself
// included. If merging would save too little, they all get kNobodyMerges.
__device__ inline unsigned peers_to_merge(unsigned active, const void* address) {
  // Coalesced atomics are the cheapest, so they must get through with one shuffle and one vote.
  if (active == kAllLanes) {
    const auto low = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address));
    if (__ballot_sync(kAllLanes, low <= __shfl_up_sync(kAllLanes, low, 1)) == 1)
      return kNobodyMerges;
  }
  return find_peers(active, address);
}

}  // namespace contend::detail
