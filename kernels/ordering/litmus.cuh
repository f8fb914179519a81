// The tests of litmus.hpp, with each way of ordering a party's two accesses. All accesses are
// atomic, so none is a data race, and the compiler keeps them all.
#pragma once

#include "common/atomic.cuh"
#include "ordering/litmus.hpp"

namespace contend::bench {

template <cuda::memory_order kStore, cuda::memory_order kLoad>
struct Accesses {
  static __device__ void store(u32& word) { atomic(word).store(1, kStore); }
  static __device__ u32 load(u32& word) { return atomic(word).load(kLoad); }
  static __device__ void between() {}
};

using RelaxedAccesses = Accesses<kRelaxed, kRelaxed>;

template <cuda::memory_order kOrder, cuda::thread_scope kScope>
struct FencedAccesses : RelaxedAccesses {
  static __device__ void between() { cuda::atomic_thread_fence(kOrder, kScope); }
};

// A load that writes can release, and a store that reads can acquire. So these also order a store
// before a later load.
struct ModifyingAccesses : RelaxedAccesses {
  static __device__ void store(u32& word) { atomic(word).exchange(1, kAcqRel); }
  // It sets a bit that is ignored, or a compiler could make it a load.
  static __device__ u32 load(u32& word) { return atomic(word).fetch_or(2, kAcqRel) & 1; }
};

struct Litmus {
  LitmusTest test;
  int bits;    // there are 2^bits tested words
  u32 stress;  // adds per stressing thread
  u32* words;
  u32* arrived;  // per pair of blocks
  u32* stressed;
  u32* y_reads;  // per instance
  u32* x_reads;
};

// It only improves the odds that the parties overlap. So it is relaxed, and gives up early.
__device__ inline void meet(u32& arrived) {
  if (threadIdx.x == 0) {
    atomicAdd(&arrived, 1U);
    for (int tries = 0; tries < kMeetingTries && atomic(arrived).load(kRelaxed) != 2;) ++tries;
  }
  __syncthreads();
}

template <class Order>
__global__ void run_litmus(Litmus t) {
  meet(t.arrived[blockIdx.x / 2]);
  if (threadIdx.x >= kLitmusInstances) {
    // Scattered adds, which delay some of the tested accesses more than others.
    for (u32 k = 0; k < t.stress; ++k)
      atomicAdd(t.stressed + 32 * shuffle_bits(thread_index() + k, kStressedBits), 1U);
    return;
  }
  const u32 i = blockIdx.x / 2 * kLitmusInstances + threadIdx.x;
  const bool first = blockIdx.x % 2 == 0;
  u32& x = t.words[kLitmusStride * shuffle_bits(2 * i, t.bits)];
  u32& y = t.words[kLitmusStride * shuffle_bits(2 * i + 1, t.bits)];
  u32& stored = first ? x : y;
  u32& loaded = first ? y : x;
  u32& result = (first ? t.y_reads : t.x_reads)[i];

  if (t.test == LitmusTest::store_buffering) {
    Order::store(stored);
    Order::between();
    result = Order::load(loaded);
  } else if (t.test == LitmusTest::load_buffering) {
    const u32 seen = Order::load(loaded);
    Order::between();
    Order::store(stored);
    result = seen;
  } else if (first) {
    Order::store(x);
    Order::between();
    Order::store(y);
  } else {
    const u32 flag = Order::load(y);
    Order::between();
    result = Order::load(x);
    t.y_reads[i] = flag;  // last, since a store that waits for the flag would order the loads
  }
}

}  // namespace contend::bench
