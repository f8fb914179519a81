// Adds neighbouring values with as few atomics as the card and the alignment allow.
#pragma once

#include "contend/detail/half_pairs.cuh"

namespace contend::detail {

// Whether this toolkit has them. They also need sm_90.
constexpr bool kHasVectorAtomics = CUDART_VERSION >= 12010;

// Whether one atomic in global memory can add several values of this type.
template <class T>
constexpr bool kAddsVectors = kIsHalf<T>;
#if __CUDA_ARCH__ >= 900
template <>
inline constexpr bool kAddsVectors<float> = kHasVectorAtomics;
#endif

// Adds kCount sums: one, two, or as many as fill 16 bytes of T. Several must go to global memory
// that is aligned to their size. Subnormal floats are flushed to zero.
template <int kCount, class T>
__device__ void add_vector(T* to, const SumOf<T>* sums) {
  if constexpr (kCount == 1 || !kAddsVectors<T>) {
#pragma unroll
    for (int i = 0; i < kCount; ++i) atomic_add(to + i, sums[i]);
  } else if constexpr (kIsHalf<T>) {
    using Pairs = HalfPairs<T>;
    const auto pair = [&](int i) { return Pairs::pack(sums[2 * i], sums[2 * i + 1]); };
    // These atomics do not tell the compiler that they change memory.
    asm volatile("" ::: "memory");
    if constexpr (kCount == 2) {
      Pairs::atomic_add(to, pair(0));
    } else {
      Pairs::atomic_add(to, Vector<unsigned, 4>{pair(0), pair(1), pair(2), pair(3)});
    }
    asm volatile("" ::: "memory");
  } else if constexpr (kCount == 2) {
    // With atomicAdd, nvcc would warn wherever `to` is in shared memory, even on a path not taken.
    asm volatile("red.global.add.v2.f32 [%0], {%1, %2};" ::"l"(__cvta_generic_to_global(to)),
                 "f"(sums[0]), "f"(sums[1])
                 : "memory");
  } else {
    asm volatile(
        "red.global.add.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(__cvta_generic_to_global(to)),
        "f"(sums[0]), "f"(sums[1]), "f"(sums[2]), "f"(sums[3])
        : "memory");
  }
}

// `to` is aligned for a vector of kWidest.
template <int kWidest, int N, class T>
__device__ void add_aligned(T* to, const SumOf<T>* sums) {
  constexpr int kCount = N >= kWidest ? kWidest : N >= 2 ? 2 : 1;
  add_vector<kCount>(to, sums);
  if constexpr (N > kCount) add_aligned<kWidest, N - kCount>(to + kCount, sums + kCount);
}

// In an array of records of odd length, only every other one begins with an aligned pair. A branch
// on that would make the warp visit each sector once for each kind, so both use the same atomics.
template <class T, int N>
__device__ void add_pairs_and_one(T* to, const SumOf<T> (&sums)[N]) {
  const bool one_is_first = misalignment<2>(to) != 0;
  SumOf<T> pairs[N - 1];
#pragma unroll
  for (int i = 0; i < N - 1; ++i) pairs[i] = one_is_first ? sums[i + 1] : sums[i];
  add_aligned<2, N - 1>(to + one_is_first, pairs);
  atomic_add(to + (one_is_first ? 0 : N - 1), one_is_first ? sums[0] : sums[N - 1]);
}

// Adds sums[i] to to[i], in any memory.
template <class T, int N>
__device__ void add_array(T* to, const SumOf<T> (&sums)[N]) {
  if constexpr (N > 1 && kAddsVectors<T>) {
    constexpr int kWidest = 16 / sizeof(T);
    if (__isGlobal(to)) {
      if (N >= kWidest && misalignment<kWidest>(to) == 0) return add_aligned<kWidest, N>(to, sums);
      if constexpr (N % 2 == 1) {
        return add_pairs_and_one(to, sums);
      } else {
        if (misalignment<2>(to) == 0) return add_aligned<2, N>(to, sums);
        atomic_add(to, sums[0]);
        return add_aligned<2, N - 1>(to + 1, sums + 1);
      }
    }
  }
  add_aligned<1, N>(to, sums);
}

}  // namespace contend::detail
