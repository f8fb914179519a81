// Every atomic operation, with operands that let the check detect a dropped operation.
//
// A cell takes one operation for each pass in turn. run() is the atomic, and returns the old value.
// model(p) is what the cell must hold after p passes.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstring>
#include <type_traits>

#include "common/atomic.cuh"
#include "contend/warp.cuh"

namespace contend::bench {

struct alignas(16) u128 {
  u64 low, high;
};

// The least sm_XX that has atomics of this type.
template <class T>
constexpr int kLeastSm = std::is_same_v<T, float2> || sizeof(T) == 16 ? 90
                         : std::is_same_v<T, __nv_bfloat16> || std::is_same_v<T, __nv_bfloat162>
                             ? 80
                             : 0;

template <class T>
constexpr bool kCompiledWith =
#ifdef __CUDA_ARCH__
    __CUDA_ARCH__ >= 10 * kLeastSm<T>;
#else
    true;
#endif

// A small whole number in every element of T.
template <class T>
__device__ T splat(int x) {
  if constexpr (std::is_same_v<T, float4>)
    return {float(x), float(x), float(x), float(x)};
  else if constexpr (std::is_same_v<T, float2>)
    return {float(x), float(x)};
  else if constexpr (std::is_same_v<T, u128>)
    return {u64(x), u64(x)};
  else if constexpr (std::is_same_v<T, __half2>)
    return __float2half2_rn(x);
  else if constexpr (std::is_same_v<T, __nv_bfloat162>)
    return __float2bfloat162_rn(x);
  else
    return T(x);
}

// The sum of a value's 32-bit words.
template <class T>
__device__ u32 fold(T value) {
  u32 words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
  u32 sum = 0;
  for (const u32 word : words) sum += word;
  return sum;
}

// Operations that take a cell from kFirst by kStep per pass. kFirst is not 0, so that a lost result
// changes the sum of results.
template <int kFirst, int kStep>
struct Counts {
  template <class T>
  static __device__ T model(int passes) {
    return splat<T>(kFirst + kStep * passes);
  }
};

using CountsUp = Counts<1, 1>;
using CountsDown = Counts<100, -1>;
using Stays = Counts<7, 0>;

// Operations that change one bit per pass, so at most 32 passes.
template <bool kStartsSet>
struct FlipsBits {
  template <class T>
  static __device__ T model(int passes) {
    const u64 flipped = (1ULL << passes) - 1;
    return static_cast<T>(kStartsSet ? ~flipped : flipped);
  }
};

#define CONTEND_OPERATION(Name, Model, expression)                \
  struct Name : Model {                                           \
    template <class T>                                            \
    static __device__ T run(T* cell, [[maybe_unused]] int pass) { \
      return expression;                                          \
    }                                                             \
  }

// CUDA has no atomicMin or atomicMax for floats; libcu++ makes them of compare-and-swap.
template <class T>
__device__ T least(T* cell, T value) {
  if constexpr (std::is_integral_v<T>)
    return atomicMin(cell, value);
  else
    return atomic(*cell).fetch_min(value, kRelaxed);
}

template <class T>
__device__ T greatest(T* cell, T value) {
  if constexpr (std::is_integral_v<T>)
    return atomicMax(cell, value);
  else
    return atomic(*cell).fetch_max(value, kRelaxed);
}

// Not a wait: an attempt fails only because another thread's went through.
template <class T>
__device__ T add_by_cas_loop(T* cell) {
  T seen = *static_cast<volatile T*>(cell);
  for (T assumed = ~seen; seen != assumed;) {
    assumed = seen;
    seen = atomicCAS(cell, assumed, assumed + 1);
  }
  return seen;
}

// All are relaxed at device scope, as CUDA's own functions are.
CONTEND_OPERATION(Add, CountsUp, atomicAdd(cell, splat<T>(1)));
CONTEND_OPERATION(WarpAdd, CountsUp, (warp_add(cell, T{1}), T{}));  // it returns nothing
CONTEND_OPERATION(Sub, CountsDown, atomicSub(cell, T{1}));
CONTEND_OPERATION(Min, CountsDown, least(cell, model<T>(pass + 1)));
CONTEND_OPERATION(Max, CountsUp, greatest(cell, model<T>(pass + 1)));
CONTEND_OPERATION(And, FlipsBits<true>, atomicAnd(cell, ~(T{1} << pass)));
CONTEND_OPERATION(Or, FlipsBits<false>, atomicOr(cell, T{1} << pass));
CONTEND_OPERATION(Xor, FlipsBits<false>, atomicXor(cell, T{1} << pass));
CONTEND_OPERATION(Inc, CountsUp, atomicInc(cell, 1U << 30));
CONTEND_OPERATION(Exchange, CountsUp, atomicExch(cell, model<T>(pass + 1)));
CONTEND_OPERATION(Cas, CountsUp, atomicCAS(cell, model<T>(pass), model<T>(pass + 1)));
CONTEND_OPERATION(FailingCas, Stays, atomicCAS(cell, splat<T>(100 + pass), splat<T>(0)));
CONTEND_OPERATION(CasLoop, CountsUp, add_by_cas_loop(cell));

template <cuda::memory_order kOrder, cuda::thread_scope kScope>
CONTEND_OPERATION(OrderedAdd, CountsUp, atomic<kScope>(*cell).fetch_add(1, kOrder));
// Sequentially consistent at system scope.
CONTEND_OPERATION(DefaultAdd, CountsUp, cuda::atomic_ref<T>(*cell).fetch_add(1));

#undef CONTEND_OPERATION

}  // namespace contend::bench
