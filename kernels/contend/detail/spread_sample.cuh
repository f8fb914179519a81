// Whether keys are spread out, from a fixed sample. Every block comes to the same answer.
#pragma once

#include "contend/detail/core/bins.cuh"
#include "contend/detail/shared_memory.cuh"
#include "contend/detail/warp.cuh"

namespace contend::detail {

constexpr int kSampleCounterBits = 15;
constexpr unsigned kSampleBytes = 2 << kSampleCounterBits;

// A block of 32 warps calls it, with kSampleBytes of dynamic shared memory. Each warp takes 128
// neighbours from the middle of its 32nd of the keys, of which there must be 8,192 or more.
// A key that is seen 5 times has about 0.1% of all, and chance alone seldom gives that.
template <unsigned kHotCount = 5, class Key, class Rule>
__device__ bool keys_are_spread(const Key* keys, std::int64_t n, Rule bin_of) {
  constexpr int kRows = 4;
  constexpr int kMostHotThreads = 12;
  const Key* first = keys + n / (2 * kWarp) * (threadIdx.x / kWarp * 2 + 1) + threadIdx.x % kWarp;
  unsigned bins[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) bins[row] = bin_of(first[row * kWarp]);

  // Two 16-bit counters a word.
  unsigned* counters = dynamic_shared<unsigned>();
  const auto slot_of = [](unsigned bin) { return bin * 0x9E3779B1U >> (32 - kSampleCounterBits); };
  fill_shared(counters, kSampleBytes, 0);
  // Atomics that a warp sends to one 32-byte sector cost as much as one.
  const bool shares_sector = bins[0] / 8 == __shfl_xor_sync(kAllLanes, bins[0], 1) / 8;
  if (__syncthreads_count(shares_sector) > blockDim.x / 4) return false;

#pragma unroll
  for (const unsigned bin : bins)
    atomicAdd(counters + slot_of(bin) / 2, 1U << slot_of(bin) % 2 * 16);
  __syncthreads();
  bool hot = false;
#pragma unroll
  for (const unsigned bin : bins) {
    hot |= bin < bin_of.bins &&
           (counters[slot_of(bin) / 2] >> slot_of(bin) % 2 * 16 & 0xFFFF) >= kHotCount;
  }
  return __syncthreads_count(hot) <= kMostHotThreads;
}

}  // namespace contend::detail
