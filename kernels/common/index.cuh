// A thread's place in its grid, and integer mixing for inputs and addresses.
#pragma once

#include <cstdint>

// The Vulkan families make the same inputs with these functions, and may be built without CUDA.
#ifdef __CUDACC__
#define CONTEND_ANYWHERE __host__ __device__
#else
#define CONTEND_ANYWHERE
#endif

namespace contend::bench {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = unsigned long long;  // the 64-bit type that CUDA's atomics take
using i64 = std::int64_t;

#ifdef __CUDACC__
__device__ inline i64 thread_index() { return blockIdx.x * i64{blockDim.x} + threadIdx.x; }
__device__ inline i64 thread_count() { return i64{gridDim.x} * blockDim.x; }
#endif

// SplitMix64: the i-th random number of the sequence `seed`.
CONTEND_ANYWHERE inline u64 random_bits(u64 seed, u64 i) {
  u64 x = seed + (i + 1) * 0x9E3779B97F4A7C15ULL;
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9ULL;
  x = (x ^ x >> 27) * 0x94D049BB133111EBULL;
  return x ^ x >> 31;
}

CONTEND_ANYWHERE inline u32 random_below(u64 seed, u64 i, u64 bound) {
  return static_cast<u32>((random_bits(seed, i) >> 32) * bound >> 32);
}

// Uniform in [low, high).
CONTEND_ANYWHERE inline float random_between(u64 seed, u64 i, float low, float high) {
  return low + (high - low) * 0x1p-24F * static_cast<float>(random_bits(seed, i) >> 40);
}

// `steps` dependent multiply-adds, which no compiler can shorten: the unit of the `work` axis.
// Each is a permutation, so the result still depends on every bit of `state`.
CONTEND_ANYWHERE inline u32 churn(u32 state, u32 steps) {
  for (u32 step = 0; step < steps; ++step) state = state * (2 * state + 1) + 0x9E3779B1U;
  return state;
}

// A permutation of [0, 2^bits) that sends neighbours far apart. Higher bits of `x` are ignored.
CONTEND_ANYWHERE inline u32 shuffle_bits(u32 x, int bits) {
  const u32 mask = static_cast<u32>((1ULL << bits) - 1);
  const int half = (bits + 1) / 2;
  x = x * 0x9E3779B1U & mask;
  x = (x ^ x >> half) * 0x85EBCA6BU & mask;
  return x ^ x >> half;
}

}  // namespace contend::bench
