// Sums an array over the lanes that share its address, and adds the result to memory.
//
// Summing each of N values by itself takes N shuffles at every step. In a transposed sum, a lane
// keeps half of its values at each step and passes the other half on, so all the steps together
// take about N. Neighbouring lanes end with neighbouring sums, so their atomics are coalesced.
#pragma once

#include "contend/detail/vector_add.cuh"
#include "contend/detail/warp_peers.cuh"

namespace contend::detail {

constexpr int kWarpBits = 5;

// A lane's part in the sum over its peers. The sum needs a power of two of lanes, the *team*. Each
// peer that is left over first hands all of its values to the next.
class Team {
 public:
  // Fits no call.
  Team() = default;

  // The `active` lanes construct theirs together.
  __device__ Team(unsigned active, unsigned peers) : peers_(peers) {
    const int count = __popc(peers);
    size = 1 << last_lane(count);
    const int spare = count - size;
    const int place = rank_in(peers);
    const bool hands_over = place < 2 * spare && place % 2 == 0;
    takes_over = place < 2 * spare && !hands_over;
    rank = hands_over ? kNoRank : takes_over ? place / 2 : place - spare;

    int source = previous_in(peers & ~__ballot_sync(active, hands_over));
    sources_ = previous_in(peers) | source << kWarpBits;
#pragma unroll
    for (int level = 1; level < kWarpBits; ++level) {
      if (!any(active, 1 << level < size)) break;
      source = __shfl_sync(active, source, source);
      sources_ |= source << (level + 1) * kWarpBits;
    }
  }

  // Whether the teams that the `active` lanes hold are complete, and each has one address.
  __device__ bool fits(unsigned active, const void* address) const {
    if (!__all_sync(active, peers_ != 0 && (peers_ & ~active) == 0)) return false;
    if (!any(active, size > 1)) return true;
    const bool same_peers = __shfl_sync(active, peers_, previous_peer()) == peers_;
    const bool same_address = lane_has_address(active, previous_peer(), address);
    return __all_sync(active, same_peers && same_address);
  }

  __device__ static bool any(unsigned active, bool holds) { return __any_sync(active, holds); }

  __device__ int previous_peer() const { return sources_ % kWarp; }

  // The lane that is 2^level places back in the team, going round.
  __device__ int source(int level) const {
    return 1 << level < size ? (sources_ >> (level + 1) * kWarpBits) % kWarp : lane_id();
  }

  int size = 1;
  int rank = 0;
  bool takes_over = false;

 private:
  static constexpr int kNoRank = 1 << 30;  // past the end of any array

  unsigned peers_ = 0;
  unsigned sources_ = 0;  // six lane numbers, so that a team that is kept takes few registers
};

// The team of all 32 lanes, which the compiler knows in advance.
struct WholeWarp {
  static constexpr int size = kWarp;
  static constexpr bool takes_over = false;
  int rank = lane_id();

  __device__ static bool any(unsigned /*active*/, bool holds) { return holds; }
  __device__ int previous_peer() const { return rank; }
  __device__ int source(int level) const { return rank ^ 1 << level; }
};

// After this level, a lane's sums[i] belongs to the value at i * 2 * step + rank % (2 * step).
template <int kLevel, int kHeld, class AnyTeam, class Sum>
__device__ void halve(unsigned active, const AnyTeam& team, Sum* sums) {
  constexpr int kStep = 1 << kLevel;
  if (!team.any(active, kStep < team.size)) return;
  const int source = team.source(kLevel);
  const bool keeps_odd = (team.rank & kStep) != 0;
#pragma unroll
  for (int i = 0; 2 * i < kHeld; ++i) {
    // Both lanes sum a last value that has no partner. One of them holds it past the array's end.
    const Sum even = sums[2 * i];
    const Sum odd = sums[2 * i + 1 < kHeld ? 2 * i + 1 : 2 * i];
    const Sum received = __shfl_sync(active, keeps_odd ? even : odd, source);
    if (kStep < team.size) sums[i] = (keeps_odd ? odd : even) + received;
  }
  if constexpr (kLevel + 1 < kWarpBits) halve<kLevel + 1, (kHeld + 1) / 2>(active, team, sums);
}

// The `active` lanes call it together. It overwrites `sums`.
template <class AnyTeam, class T, int N>
__device__ void add_as_team(unsigned active, const AnyTeam& team, T* address, SumOf<T> (&sums)[N]) {
  if (team.any(active, team.takes_over)) {
#pragma unroll
    for (auto& sum : sums) {
      const auto received = __shfl_sync(active, sum, team.previous_peer());
      if (team.takes_over) sum += received;
    }
  }
  halve<0, N>(active, team, sums);
  if (N > 1 && team.size == 1) return add_array(address, sums);
#pragma unroll
  for (int i = 0; i < (N + 1) / 2; ++i) {
    const int index = i * team.size + team.rank;
    if (index >= N) break;
    atomic_add(address + index, sums[i]);
  }
}

}  // namespace contend::detail
