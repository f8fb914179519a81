// What a fixed sample tells about the keys. Every block comes to the same answer. A wrong estimate
// costs time, and never changes a result.
#pragma once

#include "contend/detail/device.cuh"
#include "contend/detail/read.cuh"
#include "contend/detail/rounding.cuh"
#include "contend/detail/shared_memory.cuh"
#include "contend/detail/warp.cuh"

namespace contend::detail {

// Each figure is a number of sampled keys.
struct KeySample {
  static constexpr unsigned kStretch = 64;  // neighbouring keys
  static constexpr unsigned kStretches = 64;
  static constexpr unsigned kSize = kStretches * kStretch;
  static constexpr std::int64_t kLeastKeys = kStretches * (kStretch + 2);

  // Those that a cache of hot keys would pass on: they begin a run, and no distant stretch has
  // them. Collisions in the sample's table hide up to a fifth.
  unsigned misses;
  unsigned turns;    // misses that are not close to another of their stretch, and so cost a turn
  unsigned regions;  // turns that are the first of their stretch in their region of the output
  unsigned hot;      // with a key that comes all over the input. Such a key has 0.1% or more.
  bool keys_change;

  // Then the cache is quicker than anything that moves the keys twice.
  __host__ __device__ bool has_few_misses() const { return 100 * misses <= 22 * kSize; }

  // Most keys are different, but share their sector with others. Their atomics are cheap.
  __host__ __device__ bool is_coalesced() const { return 5 * (misses - turns) >= 2 * kSize; }

  __host__ __device__ bool has_hot_key() const { return hot > 12; }

  // Most keys need a turn of their own, and none is hot.
  __host__ __device__ bool is_spread() const { return 2 * turns >= kSize && !has_hot_key(); }

  // The turns that miss the L2 cache if the output is too large for it. There are none if each part
  // of the input keeps to a part of the output. A stretch that is spread evenly over as many
  // regions as it has keys reaches 63% of them.
  __host__ __device__ unsigned strays() const { return 100 * regions < 55 * turns ? 0 : turns; }
};

// How many low bits of a key choose its place in a sector, and in a region. KeySample::kStretch
// regions fill the part of the L2 cache that an output can count on.
struct SampleScale {
  SampleScale(std::int64_t cell_bytes, const Device& device)
      : sector_bits(bits_for(ceil_div(32, cell_bytes))),
        region_bits(bits_for(device.l2_bytes / (3 * KeySample::kStretch) / cell_bytes)) {}

  int sector_bits;
  int region_bits;
};

// By default, close enough that two cells often share a sector.
__device__ inline bool are_near(unsigned bin, unsigned other, unsigned most = 8) {
  return bin - other + most <= 2 * most;
}

// For a kernel that waits for nothing but its sample, since each thread has fewer keys then.
constexpr int kMostSampleThreads = 1024;

constexpr int kSampleSlotBits = 14;
// A byte per slot for the keys, as much again for the sectors and regions, and the totals.
constexpr unsigned kSampleBytes = (2 << kSampleSlotBits) + 16;

// The whole block calls it, with kSampleBytes of shared memory that it may use again at once. The
// source has KeySample::kLeastKeys items or more. With kStopsAtRuns, integers that are in long runs
// everywhere get a quick answer in which all figures are 0.
template <int kThreads, bool kStopsAtRuns = true, class Source>
__device__ KeySample sample_keys(const Source& source, SampleScale scale, unsigned* table) {
  constexpr int kRows = KeySample::kSize / kThreads;
  constexpr int kHotEighths = 5;
  constexpr unsigned kTableWords = (1 << kSampleSlotBits) / sizeof(unsigned);
  const auto stretch_of = [](int row) {
    return (row * kThreads + threadIdx.x) / KeySample::kStretch;
  };
  const std::int64_t part = source.n / KeySample::kStretches;
  const auto room = static_cast<unsigned>(min(part - KeySample::kStretch - 1, std::int64_t{65536}));
  typename Source::Key previous[kRows];
  typename Source::Key keys[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    // At uneven distances, so that keys which repeat in a long cycle do not look hot.
    const std::int64_t at = part * stretch_of(row) + __umulhi(stretch_of(row) * 0x9E3779B1U, room) +
                            threadIdx.x % KeySample::kStretch;
    previous[row] = source.keys[at];
    keys[row] = source.keys[at + 1];
  }
  fill_shared(table, kSampleBytes, 0);
  bool has_long_runs = false;
  if constexpr (kStopsAtRuns && std::is_integral_v<typename Source::Key>) {
    unsigned runs = 0;
#pragma unroll
    for (int row = 0; row < kRows; ++row) runs += keys[row] != previous[row];
    has_long_runs = 6 * warp_sum(runs) <= kRows * kWarp;
  }
  if (__syncthreads_and(has_long_runs)) return {};

  // A key's byte has a bit for each eighth of the stretches.
  const auto slot_of = [](unsigned bin) { return bin * 0x9E3779B1U >> (32 - kSampleSlotBits); };
  const auto own_bit = [&](int row) { return 1U << stretch_of(row) % 8; };
  unsigned bins[kRows]{};
  unsigned begin_runs = 0;  // a bit for each row
  unsigned near_rows = 0;
#pragma unroll 1
  for (int row = 0; row < kRows; ++row) {
    const unsigned before = source.bin_of(previous[0]);
    const unsigned bin = source.bin_of(keys[0]);
    shift_in(previous);
    shift_in(keys);
    shift_in(bins, bin);
    if (bin == before) continue;
    begin_runs |= 1U << row;
    near_rows |= unsigned{are_near(bin, before)} << row;
    atomicOr(table + slot_of(bin) / 4, own_bit(row) << slot_of(bin) % 4 * 8);
  }
  const bool changes = __syncthreads_or(begin_runs != 0);

  // Whether no other thread has asked for this place and group.
  const auto is_first = [&](unsigned place, unsigned group) {
    const unsigned mixed = place * 0x9E3779B1U + group * 0x85EBCA6BU;
    const unsigned bit = (mixed ^ mixed >> 15) * 0xC2B2AE35U >> (32 - kSampleSlotBits - 3);
    return (atomicOr(table + kTableWords + bit / 32, 1U << bit % 32) >> bit % 32 & 1) == 0;
  };
  unsigned misses_and_turns = 0;  // 16 bits each
  unsigned regions_and_hot = 0;
#pragma unroll 1
  for (int row = 0; row < kRows; ++row) {
    const unsigned bin = bins[0];
    shift_in(bins);
    if (bin >= source.bin_of.bins) continue;
    const unsigned eighths = reinterpret_cast<const std::uint8_t*>(table)[slot_of(bin)];
    if (__popc(eighths) >= kHotEighths) regions_and_hot += 1 << 16;
    if ((begin_runs >> row & 1) == 0 || eighths != own_bit(row)) continue;
    const bool is_turn =
        (near_rows >> row & 1) == 0 && is_first(bin >> scale.sector_bits, 2 * stretch_of(row));
    misses_and_turns += is_turn ? 0x10001 : 1;
    regions_and_hot += is_turn && is_first(bin >> scale.region_bits, 2 * stretch_of(row) + 1);
  }
  unsigned* totals = table + 2 * kTableWords;
  misses_and_turns = warp_sum(misses_and_turns);
  regions_and_hot = warp_sum(regions_and_hot);
  if (threadIdx.x % kWarp == 0) {
    atomicAdd(totals, misses_and_turns);
    atomicAdd(totals + 1, regions_and_hot);
  }
  __syncthreads();
  const KeySample sample{totals[0] & 0xFFFF, totals[0] >> 16, totals[1] & 0xFFFF, totals[1] >> 16,
                         changes};
  __syncthreads();
  return sample;
}

}  // namespace contend::detail
