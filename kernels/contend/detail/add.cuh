// Atomic adds for every type that the library sums.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstring>
#include <type_traits>

namespace contend::detail {

// T, for a parameter that should convert to it and not take part in deducing it.
template <class T>
using Same = std::enable_if_t<true, T>;

template <class T>
constexpr bool kIsHalf = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

template <class T>
constexpr bool kCanAdd = kIsHalf<T> || std::is_same_v<T, float> || std::is_same_v<T, double> ||
                         (std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8));

// The type that partial sums are kept in: float for 16-bit floats, and unsigned for integers,
// which wrap as atomics do.
template <class T>
using SumOf = std::conditional_t<
    kIsHalf<T>, float,
    std::conditional_t<!std::is_integral_v<T>, T,
                       std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>>>;

// The type in which compare-and-swap takes a T.
template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 2, unsigned short,
                                  std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>>;

template <class To, class From>
__device__ To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

// These two call CUDA's functions by name, because PyTorch's extensions compile without the 16-bit
// types' conversions.
template <class T>
__device__ SumOf<T> to_sum(T value) {
  if constexpr (std::is_same_v<T, __half>) {
    return __half2float(value);
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    return __bfloat162float(value);
  } else {
    return static_cast<SumOf<T>>(value);
  }
}

template <class T>
__device__ T from_sum(SumOf<T> sum) {
  if constexpr (std::is_same_v<T, __half>) {
    return __float2half(sum);
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    return __float2bfloat16(sum);
  } else {
    return static_cast<T>(sum);
  }
}

// Adds to a float or a 16-bit float by compare-and-swap, and rounds only the result. atomicAdd
// would round `amount` to 16 bits too, or flush a subnormal float to zero.
template <class T>
__device__ void add_rounding_once(T* address, float amount) {
  using Bits = BitsOf<T>;
  auto* bits = reinterpret_cast<Bits*>(address);
  // Not a wait: an attempt fails only because another thread's add went through.
  for (Bits seen = *bits, assumed = ~seen; seen != assumed;) {
    assumed = seen;
    const T sum = from_sum<T>(to_sum(same_bits<T>(assumed)) + amount);
    seen = atomicCAS(bits, assumed, same_bits<Bits>(sum));
  }
}

// Relaxed at device scope, like atomicAdd. A 16-bit add reads and writes the aligned 32-bit word
// that holds *address, and keeps the other half's value. A float add in global memory flushes
// subnormal values to zero.
template <class T>
__device__ void atomic_add(T* address, SumOf<T> amount) {
  if constexpr (std::is_integral_v<T>) {
    atomicAdd(reinterpret_cast<SumOf<T>*>(address), amount);
#if __CUDA_ARCH__ < 800
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    add_rounding_once(address, amount);
#endif
  } else {
    atomicAdd(address, from_sum<T>(amount));
  }
}

// Shared memory adds all but 32-bit integers by compare-and-swap. This is one attempt, so that the
// caller can go elsewhere if it collides. Relaxed: only the barrier before a flush needs the sums.
template <class T>
__device__ bool try_add_shared(T* sum, SumOf<T> amount) {
  auto* bits = reinterpret_cast<BitsOf<T>*>(sum);
  const BitsOf<T> seen = *static_cast<volatile BitsOf<T>*>(bits);
  const T total = from_sum<T>(to_sum(same_bits<T>(seen)) + amount);
  return atomicCAS(bits, seen, same_bits<BitsOf<T>>(total)) == seen;
}

__device__ inline bool try_add_shared(unsigned* sum, unsigned amount) {
  atomicAdd(sum, amount);
  return true;
}

}  // namespace contend::detail
