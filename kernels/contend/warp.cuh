// Atomics for use inside a kernel, merged across the lanes that arrive together.
//
// Any lanes may call these, each with any address in global or shared memory. They are relaxed at
// device scope, like atomicAdd.
#pragma once

#include <cstdint>
#include <limits>

#include "contend/detail/add.cuh"
#include "contend/detail/warp.cuh"

namespace contend {

// Adds `value` to *address, with one atomic for each distinct address in the warp.
template <class T>
__device__ void warp_add(T* address, detail::Same<T> value) {
  using namespace detail;
  static_assert(kCanAdd<T>, "32- or 64-bit integers, float, double, __half or __nv_bfloat16");
  const unsigned active = __activemask();
  const unsigned peers = lanes_sharing(active, address);
  const auto sum = sum_at_first_peer(active, peers, to_sum(value));
  if (rank_in(peers) == 0) atomic_add(address, sum);
}

namespace detail {

// Where a list's size stops counting. An add that passes it is taken back, and until then there
// must be room above it for one add from every thread on the GPU.
template <class Size>
constexpr SumOf<Size> kGreatestSize = std::numeric_limits<Size>::max() -
                                      (std::is_signed_v<Size> ? 0 : 1 << 22);

}  // namespace detail

// Appends `item` to `list`, whose length is *size, with one atomic for each distinct list in the
// warp. Returns false, and writes nothing, if the list is full. *size then goes on counting, and
// tells the capacity that would have been enough. It never wraps: a 32-bit size stops at 2^31 - 1
// if it is signed, and at 2^32 - 2^22 - 1 if not. A list of that length is full.
template <class T, class Size>
__device__ bool warp_append(T* list, std::int64_t capacity, Size* size,
                            const detail::Same<T>& item) {
  using namespace detail;
  static_assert(std::is_integral_v<Size> && kCanAdd<Size>, "a 32- or 64-bit integer");
  using Word = SumOf<Size>;
  const unsigned active = __activemask();
  const unsigned peers = lanes_sharing(active, size);
  Word start = 0;
  if (rank_in(peers) == 0) start = atomicAdd(reinterpret_cast<Word*>(size), Word(__popc(peers)));
  const Word index = __shfl_sync(active, start, first_lane(peers)) + rank_in(peers);
  if (sizeof(Word) == 4 && index >= kGreatestSize<Size>) {
    if (peers >> lane_id() == 1) atomicMin(reinterpret_cast<Word*>(size), kGreatestSize<Size>);
    return false;
  }
  if (capacity < 0 || index >= static_cast<std::uint64_t>(capacity)) return false;
  list[index] = item;
  return true;
}

}  // namespace contend
