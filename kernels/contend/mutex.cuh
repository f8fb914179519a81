// A lock for device code. lock(), try_lock() and unlock() also compile as plain C++.
#pragma once

#include <cuda/atomic>

#include "contend/detail/clock.cuh"
#ifdef __CUDACC__
#include "contend/detail/warp.cuh"
#endif

namespace contend {

// All-zero bytes are an unlocked mutex, so cudaMemset initialises an array of them.
//
// Progress: some waiter always gets the lock, but in no order, so one may starve. A wait longer
// than CONTEND_WAIT_LIMIT_MS traps.
// Memory order: locking acquires and unlocking releases, at `Scope`. Plain data is safe inside.
template <cuda::thread_scope Scope>
class basic_mutex {
 public:
  basic_mutex() = default;
  basic_mutex(const basic_mutex&) = delete;
  basic_mutex& operator=(const basic_mutex&) = delete;

  CONTEND_HOST_DEVICE bool try_lock() { return (grab() & kHeld) == 0; }

  CONTEND_HOST_DEVICE void lock() {
    Waiter waiter;
    while (!waiter.attempt(*this)) waiter.pause();
  }

  // Release: the next holder must see this one's writes.
  CONTEND_HOST_DEVICE void unlock() { word().fetch_sub(kHeld, cuda::memory_order_release); }

#ifdef __CUDACC__
  // Runs `section()` on this thread with the lock held. Lanes that arrive together for the same
  // mutex take it once, and run their sections in turn. Any lanes may call it, each with any
  // mutex. The section must not take a lock or wait for another thread.
  template <class Section>
  __device__ void with_lock(Section&& section) {
    using namespace detail;
    const unsigned active = __activemask();
    if (active == 1U << lane_id()) {
      lock();
      section();
      unlock();
      return;
    }
    const unsigned cohort = lanes_sharing(active, this);
    const int turn = rank_in(cohort);
    Waiter waiter;
    // The warp stays together and only ever tries, so no lane waits while another holds a lock.
    for (unsigned waiting = active; waiting != 0;) {
      const bool leads = turn == 0 && (waiting & cohort) != 0;
      const unsigned winners = __ballot_sync(active, leads && waiter.attempt(*this));
      if (winners == 0) {
        if (leads) waiter.pause();
        continue;
      }
      const bool won = (winners & cohort) != 0;
      take_turns(active, won ? turn : -1, section);
      if (won && leads) unlock();
      waiting &= ~__ballot_sync(active, won);
    }
  }
#endif

 private:
  // The word is the held bit, and above it the number of waiters.
  static constexpr unsigned kHeld = 1;
  static constexpr unsigned kOneWaiter = 2;
  // Each waiter sleeps this long for each rival, so the lock is polled at one rate however many
  // wait. Shorter leaves it idle less, and slows the holder's own accesses more.
  static constexpr unsigned kSleepPerWaiterNs = Scope == cuda::thread_scope_block ? 8 : 32;

  class Waiter {
   public:
    CONTEND_HOST_DEVICE bool attempt(basic_mutex& mutex) {
      const unsigned seen = mutex.grab();
      const bool won = (seen & kHeld) == 0;
      rivals_ = seen / kOneWaiter;
      // Relaxed: the count only sets the length of sleeps.
      if (won && counted_) mutex.word().fetch_sub(kOneWaiter, cuda::memory_order_relaxed);
      if (!won && !counted_) mutex.word().fetch_add(kOneWaiter, cuda::memory_order_relaxed);
      counted_ = !won;
      return won;
    }

    CONTEND_HOST_DEVICE void pause() {
      watchdog_.tick();
      detail::sleep_ns(rivals_ * kSleepPerWaiterNs);
    }

   private:
    detail::Watchdog watchdog_;
    unsigned rivals_ = 0;
    bool counted_ = false;
  };

#ifdef __CUDACC__
  // __syncwarp orders memory among its lanes, which extends the leader's acquire and release to
  // all.
  template <class Section>
  static __device__ void take_turns(unsigned active, int turn, Section& section) {
    using namespace detail;
    __syncwarp(active);
    if (__any_sync(active, turn == kWarp - 1)) {
      // A whole warp: with a constant mask and count, a turn is only its section's instructions.
#pragma unroll 4
      for (int now = 0; now < kWarp; ++now) {
        if (turn == now) section();
        __syncwarp();
      }
      return;
    }
    for (int now = 0; __any_sync(active, turn >= now); ++now) {
      if (turn == now) section();
      __syncwarp(active);
    }
  }
#endif

  CONTEND_HOST_DEVICE cuda::atomic_ref<unsigned, Scope> word() {
    return cuda::atomic_ref<unsigned, Scope>(word_);
  }

  // Acquire: a winner must see the last holder's writes.
  CONTEND_HOST_DEVICE unsigned grab() { return word().fetch_or(kHeld, cuda::memory_order_acquire); }

  unsigned word_;
};

// For any threads of one GPU.
using mutex = basic_mutex<cuda::thread_scope_device>;
// For the threads of one block, in shared memory.
using block_mutex = basic_mutex<cuda::thread_scope_block>;

}  // namespace contend
