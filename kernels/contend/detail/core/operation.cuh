// The operation of a reduction by key: how two partial results combine. For both operations, a
// partial result of zero changes nothing, so engines start from cleared memory and skip zeros.
#pragma once

#include "contend/detail/add.cuh"
#include "contend/detail/warp.cuh"

namespace contend::detail {

// Shared memory updates any other partial result by compare-and-swap.
template <class Partial>
constexpr bool kUpdatesCollide = !std::is_same_v<Partial, unsigned>;

struct Add : Plus {
  // Negative zero, which alone leaves every float as it is.
  template <class T>
  __device__ static T neutral() {
    return T{0} * static_cast<T>(-1);
  }

  template <class T>
  __device__ static T in_warp(T partial) {
    return warp_sum(partial);
  }

  // One attempt. It fails only where shared memory needs compare-and-swap, and that collides.
  template <class T>
  __device__ static bool try_in_shared(T* total, T partial) {
    return try_add_shared(total, partial);
  }

  template <class T>
  __device__ static void in_shared(T* total, T partial) {
    atomicAdd(total, partial);
  }
};

// Both the minimum and the maximum, on the ranks of min_max_order.cuh.
struct Highest {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return max(a, b);
  }

  template <class T>
  __device__ static T neutral() {
    return 0;
  }

  template <class T>
  __device__ static T in_warp(T rank) {
    return warp_combine(rank, Highest{});
  }

  // Relaxed: a rank only rises, and only the barrier before a flush needs the result.
  template <class T>
  __device__ static bool try_in_shared(T* best, T rank) {
    const T seen = *static_cast<volatile T*>(best);
    if (rank <= seen) return true;
    if constexpr (sizeof(T) == 4) {
      return atomicMax(best, rank), true;
    } else {
      return atomicCAS(best, seen, rank) == seen;
    }
  }

  template <class T>
  __device__ static void in_shared(T* best, T rank) {
    atomicMax(best, rank);
  }
};

}  // namespace contend::detail
