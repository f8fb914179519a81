// Finds the lanes of a warp that share an address, at little cost where none do.
//
// A match is one instruction, but it takes time for each distinct value: with 32 of them, far
// longer than 32 coalesced atomics. So each lane first looks at its neighbour, which settles sorted
// addresses.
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

// All 32 lanes call it. Whether their addresses rise. Coalesced atomics are the cheapest, so they
// must get through with one shuffle and one vote.
__device__ inline bool is_coalesced(const void* address) {
  const auto low = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address));
  return __ballot_sync(kAllLanes, low <= __shfl_up_sync(kAllLanes, low, 1)) == 1;
}

// The runs of neighbouring lanes with one address. The `active` lanes make all calls together.
class Runs {
 public:
  __device__ Runs(unsigned active, const void* address)
      : active_(active), own_(reinterpret_cast<std::uintptr_t>(address)) {
    const unsigned below = active & ((1U << lane_id()) - 1);
    before_ = active == kAllLanes
                  ? __shfl_up_sync(kAllLanes, own_, 1)
                  : __shfl_sync(active, own_, last_lane(below != 0 ? below : 1U << lane_id()));
    breaks = __ballot_sync(active, own_ != before_);
  }

  // If so, no address has two runs. Only the speed depends on the answer, so it compares low words.
  __device__ bool are_sorted() const {
    const unsigned falling = __ballot_sync(active_, unsigned(own_) < unsigned(before_));
    return falling == 0 || falling == breaks;
  }

  // With about two lanes per address or fewer, merging would cost more than it saves.
  __device__ bool are_short() const { return 2 * __popc(breaks) + 2 >= __popc(active_); }

  // The lanes with this one's address, itself included. If merging would save too little, they all
  // get kNobodyMerges.
  __device__ unsigned peers_to_merge() const {
    if (breaks == 0) return active_;
    if (are_sorted() && are_short()) return kNobodyMerges;
    // Matching the low words alone takes half the time.
    const unsigned peers = __all_sync(active_, (own_ ^ before_) >> 32 == 0)
                               ? __match_any_sync(active_, unsigned(own_))
                               : __match_any_sync(active_, own_);
    return __all_sync(active_, peers == 1U << lane_id()) ? kNobodyMerges : peers;
  }

  unsigned breaks;  // the lanes that begin a run, except the first

 private:
  unsigned active_;
  std::uintptr_t own_, before_;
};

}  // namespace contend::detail
