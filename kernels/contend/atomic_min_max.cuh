// Atomic minimum and maximum for floats, with no compare-and-swap loop.
//
// Each reads the cell, and issues one integer atomic only if `value` would change it. They take
// float, double, and 32- or 64-bit integers, in global or shared memory, and return the old value.
// As in scatter_min and scatter_max, NaN wins and -0 is less than +0, so the result has the same
// bits in any order. They are relaxed at device scope, like atomicMin.
#pragma once

#include "contend/detail/core/min_max_order.cuh"

namespace contend {
namespace detail::min_max {

template <Keep kKeep, class T>
__device__ T keep(T* address, T value) {
  static_assert(kCanAdd<T> && !kIsHalf<T>, "float, double, or 32- or 64-bit integers");
  using Ranks = Order<T, kKeep>;
  using Bits = typename Ranks::Bits;
  auto* cell = reinterpret_cast<Bits*>(address);
  // Dropping a value that loses to this one is the same as having applied it at this moment.
  const Bits seen = *static_cast<volatile Bits*>(cell);
  const auto rank = Ranks::rank_of(same_bits<Bits>(value));
  return same_bits<T>(rank > Ranks::rank_of(seen) ? Ranks::apply(cell, rank) : seen);
}

}  // namespace detail::min_max

template <class T>
__device__ T atomic_min(T* address, detail::Same<T> value) {
  return detail::min_max::keep<detail::min_max::Keep::min>(address, value);
}

template <class T>
__device__ T atomic_max(T* address, detail::Same<T> value) {
  return detail::min_max::keep<detail::min_max::Keep::max>(address, value);
}

}  // namespace contend
