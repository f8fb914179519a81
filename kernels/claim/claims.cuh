// Many threads want the same job done, and it must be done once. Attempt i is for one target; the
// job computes a value, and its side effect is to publish it.
#pragma once

#include "common/atomic.cuh"
#include "common/patience.cuh"

namespace contend::bench {

constexpr int kClaimThreads = 256;

struct Claims {
  int attempt_bits;
  u32 targets;  // a power of two
  u32 work;
  u32* flags;  // zero at the start
  u32* locks;
  u32* results;
  u32* effects;   // how often each target's side effect happened
  u32* computed;  // how often the value was computed, counted per block
  SpinLimit limit;

  __device__ u32 target() const {
    return shuffle_bits(thread_index(), attempt_bits) & (targets - 1);
  }

  // Relaxed: a flag only decides who acts, and results are read after the kernel.
  __device__ bool looks_free(u32 target) const { return atomic(flags[target]).load(kRelaxed) == 0; }
  __device__ bool win(u32 target) const { return atomicCAS(flags + target, 0, 1) == 0; }

  __device__ u32 compute(u32 target) const {
    atomicAdd(computed + blockIdx.x, 1U);
    u32 value = churn(target, work);
    // Pins the arithmetic here. The compiler would otherwise move it behind a later claim.
    asm volatile("" : "+r"(value)::"memory");
    return value;
  }

  __device__ void publish(u32 target, u32 value) const {
    results[target] = value;
    atomicAdd(effects + target, 1U);
  }

  __device__ void compute_and_publish(u32 target) const { publish(target, compute(target)); }
};

// Compute, then commit. Nobody waits, and the winner has its result in hand; losers' work is
// wasted.
template <bool kByCounter>
__global__ void claim_optimistically(Claims c) {
  const u32 target = c.target();
  if (!c.looks_free(target)) return;
  const u32 value = c.compute(target);
  // The value goes into the commit, as a real one's would, which also keeps the two in order.
  const u32 before = kByCounter ? atomicAdd(c.flags + target, 1 + (value & 1))
                                : atomicCAS(c.flags + target, 0, value | 1);
  if (before == 0) c.publish(target, value);
}

// Claim, then compute. Nothing is wasted, but a winner cannot back out once others have left.
static __global__ void claim_first(Claims c) {
  const u32 target = c.target();
  if (c.looks_free(target) && c.win(target)) c.compute_and_publish(target);
}

// Nothing is wasted and a holder could back out, but losers wait until it has finished.
static __global__ void claim_under_lock(Claims c) {
  const u32 target = c.target();
  spin_until(c.limit, [&] {
    return !c.looks_free(target) || try_under_lock(c.locks[target], [&] {
      if (!c.looks_free(target)) return;
      c.compute_and_publish(target);
      atomic(c.flags[target]).store(1, kRelaxed);
    });
  });
}

// A block first picks one thread for each target, in shared memory. It pays only where a block's
// threads mostly want the same few.
static __global__ void claim_by_block(Claims c) {
  constexpr u32 kSlots = 4 * kClaimThreads;
  __shared__ u32 wanted[kSlots];
  for (u32 slot = threadIdx.x; slot < kSlots; slot += kClaimThreads) wanted[slot] = ~0U;
  __syncthreads();
  const u32 target = c.target();
  if (atomicExch(wanted + target % kSlots, target) == target) return;
  if (c.looks_free(target) && c.win(target)) c.compute_and_publish(target);
}

// Two kernels and no read-modify-write. Every thread stores its index in its target's flag, and the
// thread whose index remains does the job.
static __global__ void write_names(Claims c) {
  atomic(c.flags[c.target()]).store(static_cast<u32>(thread_index()) + 1, kRelaxed);
}

static __global__ void act_if_named(Claims c) {
  if (const u32 target = c.target(); c.flags[target] == thread_index() + 1)
    c.compute_and_publish(target);
}

}  // namespace contend::bench
