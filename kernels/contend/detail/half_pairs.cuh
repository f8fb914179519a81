// Arithmetic and atomics on two 16-bit floats in one word, the first in its low half.
#pragma once

#include "contend/detail/add.cuh"
#include "contend/detail/read.cuh"

namespace contend::detail {

template <class Half>
struct HalfPairs {
  static constexpr bool kIsBfloat = std::is_same_v<Half, __nv_bfloat16>;
  static constexpr unsigned kSigns = 0x80008000U;

  __device__ static float2 unpack(unsigned pair) {
    const auto halves = same_bits<Vector<Half, 2>>(pair);
    return {to_sum(halves.items[0]), to_sum(halves.items[1])};
  }

  __device__ static unsigned pack(float low, float high) {
    if constexpr (kIsBfloat) {
      return same_bits<unsigned>(__floats2bfloat162_rn(low, high));
    } else {
      return same_bits<unsigned>(__floats2half2_rn(low, high));
    }
  }

  __device__ static unsigned add(unsigned a, unsigned b) { return fma(b, kOnes, a); }
  __device__ static unsigned subtract(unsigned a, unsigned b) { return fma(b, kOnes | kSigns, a); }

  // Not 0 if either is NaN or infinite: adding one to a full exponent carries into the sign.
  __device__ static unsigned not_finite(unsigned pair) {
    constexpr unsigned kExponentOnes = kIsBfloat ? 0x00800080U : 0x04000400U;
    return ((pair & ~kSigns) + kExponentOnes) & kSigns;
  }

  // `to` is an aligned word of global memory. atomicAdd would allow for shared memory too, and wait
  // for a reply.
  __device__ static void atomic_add(Half* to, unsigned pair) {
    [[maybe_unused]] const std::size_t address = __cvta_generic_to_global(to);
    if constexpr (!kIsBfloat) {
      asm volatile("red.global.add.noftz.f16x2 [%0], %1;" ::"l"(address), "r"(pair));
    } else {
#if __CUDA_ARCH__ >= 900
      asm volatile("red.global.add.noftz.bf16x2 [%0], %1;" ::"l"(address), "r"(pair));
#else
      auto* word = reinterpret_cast<unsigned*>(to);
      // Not a wait: an attempt fails only because another thread's add went through.
      for (unsigned seen = *word, assumed = ~seen; seen != assumed;) {
        assumed = seen;
        seen = atomicCAS(word, assumed, add(assumed, pair));
      }
#endif
    }
  }

  // `to` is aligned to 16 bytes. From sm_90 this is one atomic.
  __device__ static void atomic_add(Half* to, const Vector<unsigned, 4>& pairs) {
    const unsigned* words = pairs.items;
#if __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010
    const std::size_t address = __cvta_generic_to_global(to);
    if constexpr (kIsBfloat) {
      asm volatile("red.global.add.noftz.v4.bf16x2 [%0], {%1, %2, %3, %4};" ::"l"(address),
                   "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]));
    } else {
      asm volatile("red.global.add.noftz.v4.f16x2 [%0], {%1, %2, %3, %4};" ::"l"(address),
                   "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]));
    }
#else
    unsigned to_add = 0b1111;
    if constexpr (kIsBfloat) {
      // Each needs a compare-and-swap, so their first attempts travel together.
      const auto seen = *reinterpret_cast<const Vector<unsigned, 4>*>(to);
      to_add = 0;
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const unsigned cells = seen.items[i];
        to_add |=
            (atomicCAS(reinterpret_cast<unsigned*>(to) + i, cells, add(cells, words[i])) != cells)
            << i;
      }
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if ((to_add >> i & 1) != 0) atomic_add(to + 2 * i, words[i]);
    }
#endif
  }

 private:
  static constexpr unsigned kOnes = kIsBfloat ? 0x3F803F80U : 0x3C003C00U;

  __device__ static unsigned fma(unsigned a, unsigned b, unsigned c) {
    unsigned result;
    if constexpr (!kIsBfloat) {
      asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    } else {
#if __CUDA_ARCH__ >= 800
      asm("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
#else
      result = pack(fmaf(unpack(a).x, unpack(b).x, unpack(c).x),
                    fmaf(unpack(a).y, unpack(b).y, unpack(c).y));
#endif
    }
    return result;
  }
};

}  // namespace contend::detail
