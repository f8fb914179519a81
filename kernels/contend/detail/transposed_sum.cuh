// Sums an array over the lanes that share its address, and adds the result to memory.
//
// Summing each of N values by itself takes N shuffles at every step. In a transposed sum, a lane
// keeps half of its values at each step and passes the other half on, so all the steps together
// take about N. Neighbouring lanes end with neighbouring sums, so their atomics are coalesced.
#pragma once

#include "contend/detail/vector_add.cuh"
#include "contend/detail/warp_peers.cuh"

namespace contend::detail {

// A lane's part in the sum over its peers. The sum needs a power of two of lanes, the *team*. Each
// peer that is left over first hands all of its values to the next.
class Team {
 public:
  static constexpr int kLevels = kWarpBits;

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
    const auto own = reinterpret_cast<std::uintptr_t>(address);
    const bool present = peers_ != 0 && (peers_ & ~active) == 0;
    const int previous = present ? previous_peer : lane_id();
    const bool same_peers = __shfl_sync(active, peers_, previous) == peers_;
    const bool same_address = __shfl_sync(active, own, previous) == own;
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

// Out of line, because a stencil has many adds and groups its lanes in few of them. Static for the
// same reason as fail().
static __device__ __noinline__ inline Team team_for(unsigned active, const void* address) {
  const unsigned peers = Runs(active, address).peers_to_merge();
  return {active, peers == kNobodyMerges ? 1U << lane_id() : peers};
}

// Teams of 2^kBits neighbouring lanes, which the compiler knows in advance.
template <int kBits>
struct AlignedTeam {
  static constexpr int kLevels = kBits;
  static constexpr int size = 1 << kBits;
  int rank = lane_id() & (size - 1);

  __device__ int source(int level) const { return lane_id() ^ 1 << level; }
};

// After this level, a lane's sums[i] belongs to the value at i * 2 * step + rank % (2 * step).
template <bool kSkips, int kLevel, int kHeld, class AnyTeam, class Sum>
__device__ void halve(unsigned active, const AnyTeam& team, Sum* sums) {
  constexpr int kStep = 1 << kLevel;
  constexpr int kKept = (kHeld + 1) / 2;
  if (kSkips && kStep == 8 && __all_sync(active, team.size <= kStep)) return;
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
  if constexpr (kLevel + 1 < AnyTeam::kLevels) halve<kSkips, kLevel + 1, kKept>(active, team, sums);
}

// Adds what halve() left in this lane.
template <class AnyTeam, class T, int N>
__device__ void add_share(const AnyTeam& team, T* address, const SumOf<T> (&sums)[N]) {
  if (team.size == 1) {
    add_array(address, sums);
  } else {
#pragma unroll
    for (int i = 0; i < (N + 1) / 2; ++i) {
      const int index = i * team.size + team.rank;
      if (index >= N) break;
      atomic_add(address + index, sums[i]);
    }
  }
}

// The `active` lanes call it together. It overwrites `sums`. For kSkips, see total_at_first_peer().
template <bool kSkips, class T, int N>
__device__ void add_as_team(unsigned active, const Team& team, T* address, SumOf<T> (&sums)[N]) {
  if (!kSkips || __any_sync(active, team.takes_over)) {
#pragma unroll
    for (auto& sum : sums) {
      const auto received = __shfl_sync(active, sum, team.previous_peer);
      if (team.takes_over) sum += received;
    }
  }
  halve<kSkips, 0, N>(active, team, sums);
  add_share(team, address, sums);
}

// For a whole warp whose runs each consist of teams of 2^kBits lanes. The teams sum transposed, and
// then each run sums over its teams. Nothing has to be planned. It overwrites `sums`.
template <int kBits, class T, int N>
__device__ void add_runs(unsigned breaks, T* address, SumOf<T> (&sums)[N]) {
  const AlignedTeam<kBits> team;
  if constexpr (kBits > 0) halve</*kSkips=*/false, 0, N>(kAllLanes, team, sums);
  const unsigned ends_ahead = (breaks >> 1 | 1U << 31) >> lane_id();
#pragma unroll
  for (int step = team.size; step < kWarp; step *= 2) {
    const bool goes_on = (ends_ahead & ((1U << step) - 1)) == 0;
    if (!__any_sync(kAllLanes, goes_on)) break;
#pragma unroll
    for (int i = 0; i * team.size < N; ++i) {
      const auto further = __shfl_down_sync(kAllLanes, sums[i], step);
      if (goes_on) sums[i] += further;
    }
  }
  const bool is_first = kBits == kWarpBits || ((breaks | 1) >> (lane_id() - team.rank) & 1) != 0;
  if (is_first) add_share(team, address, sums);
}

}  // namespace contend::detail
