// Atomics for use inside a kernel, merged across the lanes that arrive together.
//
// Any lanes may call these, each with any address in global or shared memory. They are relaxed at
// device scope, like atomicAdd.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "contend/detail/transposed_sum.cuh"

namespace contend {
namespace detail {

// In shared memory these have an atomic of their own, which costs less than any merging.
template <class T>
constexpr bool kSharedAddIsNative = std::is_integral_v<T> && sizeof(T) == 4;

// For the lanes whose add has collided. Several small groups are quicker to retry than to merge.
__device__ inline bool many_share_one_address(const void* address) {
  constexpr int kManyLanes = 20;
  constexpr int kLargeGroup = 12;
  const unsigned lanes = __activemask();
  if (__popc(lanes) < kManyLanes) return false;
  const auto own = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address));
  return __popc(__ballot_sync(lanes, own == __shfl_sync(lanes, own, first_lane(lanes)))) >=
         kLargeGroup;
}

// Adds in shared memory without merging. If many lanes collide there, those add nothing and get
// false.
template <class T, int N>
__device__ bool add_in_shared(T* address, const SumOf<T> (&sums)[N]) {
  if constexpr (kSharedAddIsNative<T>) {
    atomic_add(address, sums[0]);
  } else if (!try_add_shared(address, sums[0])) {
    if (many_share_one_address(address)) return false;
    atomic_add(address, sums[0]);
  }
  if constexpr (N > 1) add_aligned<1, N - 1>(address + 1, sums + 1);
  return true;
}

// Adds for a whole warp with sorted addresses, which needs no search for peers. In any other case
// it adds nothing, and returns false.
template <class T, int N>
__device__ bool add_if_sorted(unsigned active, T* address, SumOf<T> (&sums)[N]) {
  constexpr unsigned kWithinFours = 0xEEEEEEEE;
  constexpr int kMostSummedOneByOne = 8;  // beyond that, a Team takes fewer shuffles
  if (active != kAllLanes) return false;
  if (N == 1 && is_coalesced(address)) {
    add_array(address, sums);
    return true;
  }
  const Runs runs(kAllLanes, address);
  if (runs.breaks == 0) {
    add_runs<kWarpBits>(0, address, sums);
  } else if (!runs.are_sorted()) {
    return false;
  } else if (N > 1 && (runs.breaks & kWithinFours) == 0) {
    add_runs<2>(runs.breaks, address, sums);
  } else if (runs.are_short()) {
    add_array(address, sums);
  } else if (N <= kMostSummedOneByOne) {
    add_runs<0>(runs.breaks, address, sums);
  } else {
    return false;
  }
  return true;
}

// Calls add(active lanes, sums), unless the values can go straight to shared memory.
template <class T, std::size_t N, class Add>
__device__ void add_merged(T* address, const T (&values)[N], Add add) {
  static_assert(kCanAdd<T>, "32- or 64-bit integers, float, double, __half or __nv_bfloat16");
  SumOf<T> sums[N];
#pragma unroll
  for (std::size_t i = 0; i < N; ++i) sums[i] = to_sum(values[i]);
  if (__isShared(address) && add_in_shared(address, sums)) return;
  add(__activemask(), sums);
}

}  // namespace detail

// Adds values[i] to address[i]. Lanes with the same address sum their values first, where that
// pays. A lane that is alone uses vector atomics where it can. `address` needs only the alignment
// of T. It is fastest when all 32 lanes call it with one address.
template <class T, std::size_t N>
__device__ void warp_add(T* address, const detail::Same<T> (&values)[N]) {
  using namespace detail;
  add_merged(address, values, [=](unsigned active, SumOf<T>(&sums)[N]) {
    if (add_if_sorted(active, address, sums)) return;
    const unsigned peers = Runs(active, address).peers_to_merge();
    if (peers == kNobodyMerges) return add_array(address, sums);
    if constexpr (N == 1) {
      const auto sum = total_at_first_peer</*kSkips=*/false>(active, peers, sums[0]);
      if (rank_in(peers) == 0) atomic_add(address, sum);
    } else {
      add_as_team</*kSkips=*/false>(active, Team(active, peers), address, sums);
    }
  });
}

template <class T>
__device__ void warp_add(T* address, detail::Same<T> value) {
  const T values[] = {value};
  warp_add(address, values);
}

// Remembers which lanes shared an address, for a series of adds in which the same lanes do, as in a
// stencil. Declare one for each series. It affects only the speed: each add checks that the lanes
// which it merges are all there and have one address, and otherwise groups them again.
class warp_grouping {
 public:
  template <class T, std::size_t N>
  __device__ void add(T* address, const detail::Same<T> (&values)[N]) {
    using namespace detail;
    add_merged(address, values, [&](unsigned active, SumOf<T>(&sums)[N]) {
      if (__all_sync(active, team_.is_alone())) {
        // No check would show that these lanes have come to share addresses.
        if (++lone_adds_ % kLoneAddsPerGrouping == 0) team_ = {};
        return add_array(address, sums);
      }
      if (!team_.fits(active, address)) team_ = team_for(active, address);
      add_as_team</*kSkips=*/true>(active, team_, address, sums);
    });
  }

  template <class T>
  __device__ void add(T* address, detail::Same<T> value) {
    const T values[] = {value};
    add(address, values);
  }

 private:
  static constexpr unsigned kLoneAddsPerGrouping = 8;

  detail::Team team_;
  unsigned lone_adds_ = 0;
};

namespace detail {

// `sum_below(active, peers)` is the sum of `count` over the peers below this lane.
template <class Size, class SumBelow>
__device__ Size reserve_merged(Size* counter, SumOf<Size> count, SumBelow sum_below) {
  static_assert(std::is_integral_v<Size> && kCanAdd<Size>, "a 32- or 64-bit integer");
  auto* word = reinterpret_cast<SumOf<Size>*>(counter);
  if (kSharedAddIsNative<Size> && __isShared(counter)) return atomicAdd(word, count);
  const unsigned active = __activemask();
  const unsigned peers = active == kAllLanes && is_coalesced(counter)
                             ? kNobodyMerges
                             : Runs(active, counter).peers_to_merge();
  if (peers == kNobodyMerges) return atomicAdd(word, count);
  const SumOf<Size> below = sum_below(active, peers);
  SumOf<Size> start = 0;
  if (lane_id() == last_lane(peers)) start = atomicAdd(word, below + count);
  return __shfl_sync(active, start, last_lane(peers)) + below;
}

// Where a list's size stops counting. An add that passes it is taken back, and until then there
// must be room above it for one add from every thread on the GPU.
template <class Size>
constexpr SumOf<Size> kGreatestSize = std::numeric_limits<Size>::max() -
                                      (std::is_signed_v<Size> ? 0 : 1 << 22);

}  // namespace detail

// Adds `count` to *counter, and returns the first of the `count` slots that are now this lane's. So
// it does what atomicAdd does, and wraps as that does.
template <class Size>
__device__ Size warp_reserve(Size* counter, detail::Same<Size> count) {
  using namespace detail;
  return reserve_merged(counter, count, [=](unsigned active, unsigned peers) {
    return sum_of_peers_below(active, peers, to_sum(count));
  });
}

// Reserves one slot.
template <class Size>
__device__ Size warp_reserve(Size* counter) {
  return detail::reserve_merged(counter, 1,
                                [](unsigned, unsigned peers) { return detail::rank_in(peers); });
}

// Appends `item` to `list`, whose length is *size. Returns false, and writes nothing, if the list
// is full. *size then goes on counting, and tells the capacity that would have been enough. It
// never wraps: a 32-bit size stops at 2^31 - 1 if it is signed, and at 2^32 - 2^22 - 1 if not. A
// list of that length is full.
template <class T, class Size>
__device__ bool warp_append(T* list, std::int64_t capacity, Size* size,
                            const detail::Same<T>& item) {
  using namespace detail;
  using Word = SumOf<Size>;
  const Word index = warp_reserve(size);
  if (sizeof(Word) == 4 && index >= kGreatestSize<Size>) {
    if (rank_in(lanes_sharing(__activemask(), size)) == 0)
      atomicMin(reinterpret_cast<Word*>(size), kGreatestSize<Size>);
    return false;
  }
  if (capacity < 0 || index >= static_cast<std::uint64_t>(capacity)) return false;
  list[index] = item;
  return true;
}

}  // namespace contend
