// What the mutexes' tests guard, and who posts to it when.
#pragma once

#include <vector>

namespace contend::test {

// Several plain words, which agree only if sections never overlap.
struct Ledger {
  unsigned count;
  unsigned sum;
  unsigned copy_of_count;
  unsigned torn;

  __host__ __device__ void record(unsigned amount) {
    torn += count != copy_of_count;
    sum += amount;
    copy_of_count = ++count;
  }

  bool operator==(const Ledger& other) const {
    return count == other.count && sum == other.sum && torn == other.torn;
  }
};

struct Traffic {
  static constexpr unsigned kBlocks = 24;
  static constexpr unsigned kThreads = 80;  // in two dimensions, and the last warp is partial
  static constexpr unsigned kRounds = 2;

  unsigned seed;
  unsigned ledgers;
  unsigned skip_one_in;  // so that warps arrive with lanes missing; 0 skips none

  static Traffic of(unsigned seed) {
    const unsigned sizes[] = {1, 2, 5, 32, 1000};
    return {seed, sizes[seed % 5], seed % 3 == 0 ? 0 : seed % 3 + 1};
  }

  static dim3 block() { return {kThreads / 4, 4}; }
  static __device__ unsigned this_thread() {
    return blockIdx.x * kThreads + threadIdx.y * blockDim.x + threadIdx.x;
  }

  __host__ __device__ unsigned draw(unsigned thread, unsigned round) const {
    const unsigned x = (thread * 4 + round + seed * 7919) * 0x9E3779B1U;
    return (x ^ x >> 15) * 0x85EBCA6BU >> 8;
  }
  __host__ __device__ bool skips(unsigned drawn) const {
    return skip_one_in != 0 && (drawn >> 12) % skip_one_in == 0;
  }

  std::vector<Ledger> on_cpu() const {
    std::vector<Ledger> expected(ledgers);
    for (unsigned i = 0; i < kBlocks * kThreads * kRounds; ++i) {
      const unsigned drawn = draw(i / kRounds, i % kRounds);
      if (!skips(drawn)) expected[drawn % ledgers].record(drawn);
    }
    return expected;
  }
};

}  // namespace contend::test
