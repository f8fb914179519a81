// Estimates from a fixed sample how many keys a cache of hot keys would pass on to global atomics.
// Every block comes to the same answer. A wrong estimate costs time, and never changes a result.
#pragma once

#include "contend/detail/shared_memory.cuh"
#include "contend/detail/warp.cuh"

namespace contend::detail {

// A shorter input does not repay the sample.
constexpr std::int64_t kLeastKeysToSample = 1 << 23;

constexpr int kMissTableBits = 14;
constexpr unsigned kMissTableBytes = 1 << kMissTableBits;

// In percent of the keys. Collisions in the sample's table hide up to a fifth of the misses.
struct Misses {
  unsigned all;
  unsigned near;     // those close to the key before them, as sorted keys are
  bool keys_change;  // anywhere in the sample

  // Then the cache is quicker than anything that moves the keys twice.
  __device__ bool are_few() const { return all < 23; }
};

// A miss is a key that begins a run, and that no distant part of the sample has. The whole block
// calls it, with kMissTableBytes of shared memory that it may use again at once. n is at least
// kLeastKeysToSample.
template <int kThreads, class Sample, class Rule>
__device__ Misses sample_misses(const Sample* samples, std::int64_t n, Rule bin_of,
                                unsigned* table) {
  constexpr int kSampled = 4096;
  constexpr int kStretch = 64;  // neighbouring keys
  constexpr int kRows = kSampled / kThreads;
  constexpr unsigned kNear = 8;
  unsigned bins[kRows];
  unsigned before[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const unsigned stretch = (row * kThreads + threadIdx.x) / kStretch;
    // At uneven distances, so that keys which repeat in a long cycle do not look hot.
    const Sample* at = samples + n / (kSampled / kStretch) * stretch + 1 +
                       (stretch * 0x9E3779B1U >> 16) + threadIdx.x % kStretch;
    bins[row] = bin_of(at[0]);
    before[row] = bin_of(at[-1]);
  }

  // A byte per slot, with a bit for each eighth of the stretches.
  const auto slot_of = [](unsigned bin) { return bin * 0x9E3779B1U >> (32 - kMissTableBits); };
  const auto own_bit = [](int row) { return 1U << (row * kThreads + threadIdx.x) / kStretch % 8; };
  fill_shared(table, kMissTableBytes, 0);
  __syncthreads();
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const unsigned slot = slot_of(bins[row]);
    if (bins[row] != before[row]) atomicOr(table + slot / 4, own_bit(row) << slot % 4 * 8);
  }
  __syncthreads();
  unsigned counts = 0;  // all in the low half, and the near ones in the high half
  bool changes = false;
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const bool missed = bins[row] != before[row] && bins[row] < bin_of.bins &&
                        reinterpret_cast<std::uint8_t*>(table)[slot_of(bins[row])] == own_bit(row);
    changes |= bins[row] != before[row];
    if (missed) counts += bins[row] - before[row] + kNear <= 2 * kNear ? 0x10001 : 1;
  }
  counts = warp_sum(counts);
  changes = __syncthreads_or(changes);
  if (threadIdx.x % kWarp == 0) table[threadIdx.x / kWarp] = counts;
  __syncthreads();
  counts = warp_sum(threadIdx.x % kWarp < kThreads / kWarp ? table[threadIdx.x % kWarp] : 0);
  __syncthreads();
  const auto percent = [](unsigned count) { return (count * 100 + kSampled - 1) / kSampled; };
  return {percent(counts & 0xFFFF), percent(counts >> 16), changes};
}

}  // namespace contend::detail
