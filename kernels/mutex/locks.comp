#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
// Variants: exchange cas try_in_loop fenced_in_loop relaxed ticket lanes_in_turn warp_cohort
// Variants: no_lock global
// Locks around the critical section of sections.cuh. Two things can go wrong. The lock may not order
// the section's plain data, which loses updates. Or a lane may wait for a lock that its own subgroup
// holds, while the holder waits for that lane to leave the loop: that hangs.

#if defined(VARIANT_exchange) || defined(VARIANT_try_in_loop) || defined(VARIANT_ticket)
// Acquire and release, in Vulkan's memory model. They cover only data that is declared nonprivate.
#pragma use_vulkan_memory_model
#define GUARDED nonprivate
#define ORDERED
#define ACQUIRE gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsAcquire | gl_SemanticsMakeVisible
#define RELEASE gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsRelease | gl_SemanticsMakeAvailable
#elif defined(VARIANT_relaxed) || defined(VARIANT_no_lock) || defined(VARIANT_global)
#define GUARDED
#else
// Relaxed atomics, with a fence on each side of coherent data. It is the one form that translation to
// Metal keeps.
#define GUARDED coherent
#define FENCED
#endif

#include "common/index.glsl"
#define ABORT_BINDING 2
#include "common/patience.glsl"

struct Lock {
  uint word;  // a ticket lock's next ticket
  uint serving;
};

layout(binding = 0) buffer Locks { Lock locks[]; };
layout(binding = 1) GUARDED buffer Cells { uvec2 cells[]; };  // a count of sections, and their sum
layout(push_constant) uniform Arguments { uint first, end, thread_stride, lock_count, work, zero, patience; };

void section(uint which, uint argument) {
  const uint cell = which + (argument & zero);  // so that each section loads and stores for itself
  const uvec2 before = cells[cell];
  cells[cell] = before + uvec2(1, argument + (churn(before.x, work) & zero));
}

bool try_lock(uint which) {
#if defined(ORDERED)
  return atomicExchange(locks[which].word, 1u, ACQUIRE) == 0;
#else
  if (atomicCompSwap(locks[which].word, 0, 1) != 0) return false;
#ifdef FENCED
  memoryBarrierBuffer();  // the section's loads stay after the lock
#endif
  return true;
#endif
}

void unlock(uint which) {
#if defined(ORDERED)
  atomicStore(locks[which].word, 0u, RELEASE);
#else
#ifdef FENCED
  memoryBarrierBuffer();  // the section's stores stay before the unlock
#endif
  atomicExchange(locks[which].word, 0);
#endif
}

bool spin_for_lock(uint which) {
  while (!try_lock(which)) {
    if (exhausted(patience)) return false;
  }
  return true;
}

// Each run() is false if it gave up.
#if defined(VARIANT_exchange) || defined(VARIANT_cas) || defined(VARIANT_lanes_in_turn)
// Spin, then work. It hangs if two lanes of a subgroup want the same lock.
bool spin_then_work(uint which, uint argument) {
  if (!spin_for_lock(which)) return false;
  section(which, argument);
  unlock(which);
  end_wait();
  return true;
}

bool run(uint which, uint argument) {
#ifdef VARIANT_lanes_in_turn
  // The lanes take turns, so no two of them contend at once.
  bool ran = true;
  for (uint lane = 0; lane < gl_SubgroupSize; ++lane) {
    if (lane == gl_SubgroupInvocationID) ran = spin_then_work(which, argument);
    subgroupBarrier();
  }
  return ran;
#else
  return spin_then_work(which, argument);
#endif
}

#elif defined(VARIANT_warp_cohort)
// One lane locks for the subgroup, whose lanes must all want the same lock, and runs all their
// sections. For the lanes to take turns they would need a barrier while the lock is held. A CPU driver
// switches to another subgroup there, which then spins for ever.
bool run(uint which, uint argument) {
  const uvec4 lanes = subgroupBallot(true);
  const bool leads = subgroupElect();
  if (!subgroupAll(!leads || spin_for_lock(which))) return false;
  for (uint lane = 0; lane < gl_SubgroupSize; ++lane) {
    if (!subgroupBallotBitExtract(lanes, lane)) continue;
    const uint theirs = subgroupShuffle(argument, lane);
    if (leads) section(which, theirs);
  }
  if (leads) unlock(which);
  end_wait();
  return true;
}

#elif defined(VARIANT_no_lock)
// Lanes read the same old value, and all but one of their updates are lost.
bool run(uint which, uint argument) {
  section(which, argument);
  return true;
}

#elif defined(VARIANT_global)
// The yardstick: the cost when one atomic replaces the lock and the critical section.
bool run(uint which, uint argument) {
  atomicAdd(cells[which + (argument & zero)].x, 1);
  return true;
}

#else
// The work is inside the loop, so a winner unlocks before it meets its subgroup again. The whole
// subgroup leaves together, or a compiler could move the work out and make this spin, then work.
bool run(uint which, uint argument) {
#ifdef VARIANT_ticket
  const uint ticket = atomicAdd(locks[which].word, 1);  // relaxed: it only hands out places
#endif
  bool done = false;
  bool gave_up = false;
  while (!subgroupAll(done || gave_up)) {
    if (done || gave_up) continue;
#ifdef VARIANT_ticket
    done = atomicLoad(locks[which].serving, ACQUIRE) == ticket;
    if (done) {
      section(which, argument);
      atomicStore(locks[which].serving, ticket + 1, RELEASE);
    }
#else
    done = try_lock(which);
    if (done) {
      section(which, argument);
      unlock(which);
    }
#endif
    if (done) end_wait();
    gave_up = !done && exhausted(patience);
  }
  return done;
}
#endif

void main() {
  if (gl_LocalInvocationID.x % thread_stride != 0) return;
  for (uint i = first + thread_index() / thread_stride; i < end; i += thread_count() / thread_stride) {
    if (!run(lock_count == 1 ? 0 : random_below(6, i, lock_count), i)) return;
  }
}
