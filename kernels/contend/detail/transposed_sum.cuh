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
//
// From here to the atomics there is no branch and no vote, though a small team could skip steps.
// Under divergence, the compiler checks the mask again after each, at the cost of several shuffles.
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
    rank = max(place / 2, place - spare) | (hands_over ? kNoRank : 0);

    previous_peer = previous_in(peers);
    const int second_back = __shfl_sync(active, previous_peer, previous_peer);
    sources_[0] = takes_over ? second_back : previous_peer;
#pragma unroll
    for (int level = 1; level < kWarpBits; ++level)
      sources_[level] = __shfl_sync(active, sources_[level - 1], sources_[level - 1]);
  }

  __device__ bool is_alone() const { return peers_ == 1U << lane_id(); }

  // Whether the teams that the `active` lanes hold are all there, and each has one address.
  __device__ bool fits(unsigned active, const void* address) const {
    const bool present = peers_ != 0 && (peers_ & ~active) == 0;
    const int previous = present ? previous_peer : lane_id();
    const bool same_peers = __shfl_sync(active, peers_, previous) == peers_;
    const bool same_address = lane_has_address(active, previous, address);
    return __all_sync(active, present && same_peers && same_address);
  }

  // The lane that is 2^level places back in the team, going round.
  __device__ int source(int level) const { return sources_[level]; }

  int previous_peer = 0;
  int size = 1;
  int rank = 0;
  bool takes_over = false;

 private:
  static constexpr int kNoRank = 1 << 30;  // past the end of any array

  unsigned peers_ = 0;
  int sources_[kWarpBits] = {};
};

// Out of line, like find_peers().
static __device__ __noinline__ inline Team team_for(unsigned active, const void* address) {
  const unsigned peers = peers_to_merge(active, address);
  return {active, peers == kNobodyMerges ? 1U << lane_id() : peers};
}

// The team of all 32 lanes, which the compiler knows in advance.
struct WholeWarp {
  static constexpr int size = kWarp;
  int rank = lane_id();

  __device__ int source(int level) const { return rank ^ 1 << level; }
};

// After this level, a lane's sums[i] belongs to the value at i * 2 * step + rank % (2 * step).
template <int kLevel, int kHeld, class AnyTeam, class Sum>
__device__ void halve(unsigned active, const AnyTeam& team, Sum* sums) {
  constexpr int kStep = 1 << kLevel;
  constexpr int kKept = (kHeld + 1) / 2;
  const bool keeps_odd = (team.rank & kStep) != 0;
  // All the choices come before the shuffles. Otherwise the compiler may turn them into a branch,
  // and split the warp.
  Sum kept[kKept];
  Sum sent[kKept];
#pragma unroll
  for (int i = 0; i < kKept; ++i) {
    // Both lanes sum a last value that has no partner. The odd lane's copy is never added.
    const Sum even = sums[2 * i];
    const Sum odd = sums[2 * i + 1 < kHeld ? 2 * i + 1 : 2 * i];
    kept[i] = keeps_odd ? odd : even;
    sent[i] = keeps_odd ? even : odd;
  }
#pragma unroll
  for (int i = 0; i < kKept; ++i) {
    const Sum received = __shfl_sync(active, sent[i], team.source(kLevel));
    if (kStep < team.size) sums[i] = kept[i] + received;
  }
  if constexpr (kLevel + 1 < kWarpBits) halve<kLevel + 1, kKept>(active, team, sums);
}

// The `active` lanes call it together. It overwrites `sums`.
template <class AnyTeam, class T, int N>
__device__ void add_as_team(unsigned active, const AnyTeam& team, T* address, SumOf<T> (&sums)[N]) {
  if constexpr (std::is_same_v<AnyTeam, Team>) {
#pragma unroll
    for (auto& sum : sums) {
      const auto received = __shfl_sync(active, sum, team.previous_peer);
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
