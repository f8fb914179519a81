// The classic spin locks. Each acquires when it gets the lock and releases when it frees it, which
// is what makes the section's plain data safe.
#pragma once

#include "mutex/sections.cuh"

namespace contend::bench {

// The simplest lock. It is fast when few threads contend. With many, their failed attempts queue at
// the lock's address and delay the holder's release.
template <cuda::thread_scope Scope = kDevice>
struct ExchangeLock {
  u32 word;

  __device__ bool lock(SpinLimit limit) {
    return spin_until(limit, [&] { return atomic<Scope>(word).exchange(1, kAcquire) == 0; });
  }
  __device__ void unlock() { atomic<Scope>(word).store(0, kRelease); }
};

// The most common lock in CUDA code. atomicCAS and atomicExch are relaxed, so two full fences
// provide the ordering.
struct FencedCasLock {
  u32 word;

  __device__ bool lock(SpinLimit limit) {
    if (!spin_until(limit, [&] { return atomicCAS(&word, 0, 1) == 0; })) return false;
    __threadfence();
    return true;
  }
  __device__ void unlock() {
    __threadfence();
    atomicExch(&word, 0);
  }
};

// Polls with loads, which a warp combines into one, and tries only when the lock looks free. Unlike
// on a CPU, each load still travels to the L2 cache.
struct TestFirstLock : ExchangeLock<> {
  __device__ bool lock(SpinLimit limit) {
    return spin_until(limit, [&] {
      return atomic(word).load(kRelaxed) == 0 && atomic(word).exchange(1, kAcquire) == 0;
    });
  }
};

// Sleeps twice as long after each failure. That reduces polling a little, and favours threads that
// have just arrived.
struct BackOffLock : ExchangeLock<> {
  // Sleeping threads wake together, so with a longer limit the lock is idle while they all sleep.
  static constexpr u32 kLongestNs = 512;

  __device__ bool lock(SpinLimit limit) {
    u32 nanoseconds = 32;
    return spin_until(limit, [&] {
      if (atomic(word).exchange(1, kAcquire) == 0) return true;
      __nanosleep(nanoseconds = min(2 * nanoseconds, kLongestNs));
      return false;
    });
  }
};

// First come, first served. A waiter knows how many threads are ahead of it and sleeps accordingly,
// so the cost hardly grows with the number of waiters.
template <cuda::thread_scope Scope = kDevice>
struct TicketLock {
  static constexpr u32 kNsPerPlace = Scope == kDevice ? 200 : 20;  // well under one section
  u32 next;
  u32 serving;

  template <class Section>
  __device__ bool run(const Sections& sections, Section section) {
    const u32 ticket = atomic<Scope>(next).fetch_add(1, kRelaxed);
    const bool served = spin_until(sections.limit, [&] {
      const u32 ahead = ticket - atomic<Scope>(serving).load(kAcquire);
      if (ahead > 1) __nanosleep((ahead - 1) * kNsPerPlace);
      return ahead == 0;
    });
    if (!served) return false;
    section();
    atomic<Scope>(serving).store(ticket + 1, kRelease);
    return true;
  }
};

// Mellor-Crummey and Scott's queue lock: first come, first served, and each waiter polls a word of
// its own. Handing it over takes more round trips to memory than the other locks do.
struct QueueLock {
  u32 tail;  // contenders are numbered from 1, and 0 is nobody

  template <class Section>
  __device__ bool run(const Sections& sections, Section section) {
    const auto next_of = [&](u32 who) { return atomic(sections.nodes[2 * who - 2].word); };
    const auto go_of = [&](u32 who) { return atomic(sections.nodes[2 * who - 1].word); };
    const u32 me = sections.contender() + 1;
    next_of(me).store(0, kRelaxed);
    go_of(me).store(0, kRelaxed);
    // Release: the next thread to arrive must see this node's reset. Acquire: the lock may have
    // been free.
    if (const u32 before = atomic(tail).exchange(me, kAcqRel); before != 0) {
      next_of(before).store(me, kRelease);
      if (!spin_until(sections.limit, [&] { return go_of(me).load(kAcquire) != 0; })) return false;
    }
    section();
    u32 next = next_of(me).load(kAcquire);
    if (next == 0) {
      u32 last = me;
      if (atomic(tail).compare_exchange_strong(last, 0, kRelease, kRelaxed)) return true;
      if (!spin_until(sections.limit, [&] { return (next = next_of(me).load(kAcquire)) != 0; }))
        return false;
    }
    go_of(next).store(1, kRelease);
    return true;
  }
};

// A deliberate mistake: it gives mutual exclusion but no memory ordering, so a holder may read its
// SM's stale copy of the data.
struct RelaxedLock {
  u32 word;

  __device__ bool lock(SpinLimit limit) {
    return spin_until(limit, [&] { return atomic(word).exchange(1, kRelaxed) == 0; });
  }
  __device__ void unlock() { atomic(word).store(0, kRelaxed); }
};

// Lock, section, unlock.
template <class Lock>
struct Plainly : Lock {
  template <class Section>
  __device__ bool run(const Sections& sections, Section section) {
    if (!this->lock(sections.limit)) return false;
    section();
    this->unlock();
    return true;
  }
};

}  // namespace contend::bench
