// A lock for device code. lock(), try_lock() and unlock() also compile as plain C++.
#pragma once

#include <cuda/atomic>

#include "contend/detail/waiting/lock_word.cuh"
#include "contend/detail/waiting/watchdog.cuh"
#ifdef __CUDACC__
#include "contend/detail/warp.cuh"
#endif

namespace contend {

// Asks with_lock() to share one acquisition among a block.
struct whole_block {};

// All-zero bytes are an unlocked mutex, so cudaMemset initialises an array of them. In shared
// memory, one thread runs `new (&m) block_mutex{}` before a barrier.
//
// Progress: some waiter always gets the lock, but in no order, so one may starve. If one
// holder keeps others waiting for CONTEND_WAIT_LIMIT_MS, the kernel stops with a message.
// Memory order: locking acquires and unlocking releases, at `Scope`. Plain data is safe inside.
template <cuda::thread_scope Scope>
class alignas(8) basic_mutex {
 public:
  basic_mutex() = default;
  basic_mutex(const basic_mutex&) = delete;
  basic_mutex& operator=(const basic_mutex&) = delete;

  // Acquire: a winner must see the last holder's writes.
  CONTEND_HOST_DEVICE bool try_lock() { return Word(held_).acquire_or(kHeld) == 0; }

  CONTEND_HOST_DEVICE void lock() {
    if (try_lock()) return;
    Waiter waiter(*this);
    do {
      waiter.pause();
    } while (!waiter.attempt());
  }

  // Release: the next holder must see this one's writes.
  CONTEND_HOST_DEVICE void unlock() { Word(held_).release_zero(); }

#ifdef __CUDACC__
  // Runs `section()` on this thread with the lock held. Many lanes that arrive together for the
  // same mutex take it once, and run their sections in turn. Any lanes may call it, each with any
  // mutex. The caller must hold no lock, and the section must not take one or wait for another
  // thread.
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
    bool done = false;
    if (active == kAllLanes && !neighbours_share_mutexes()) {
      // The lanes have different mutexes, so each tries alone. These rounds take less than half as
      // long as those below, but never sleep, so they stop once they no longer make progress.
      for (int left = kWarp, idle_rounds = 0; idle_rounds < kMostIdleRounds;) {
        if (!done && try_lock()) {
          section();
          unlock();
          done = true;
        }
        const int before = left;
        left = __popc(__ballot_sync(kAllLanes, !done));
        if (left == 0) return;
        idle_rounds = left == before ? idle_rounds + 1 : 0;
        if (left == kWarp && idle_rounds == 1 && many_lanes_share_mutexes()) break;
      }
    }
    const unsigned cohort = lanes_sharing(active, done ? nullptr : this);
    if (cohort == kAllLanes) {
      if (lane_id() == 0) lock();
      take_turns(section);
      if (lane_id() == 0) unlock();
      return;
    }
    const int turn = rank_in(cohort);
    // The warp stays together and only ever tries, so no lane waits while another holds a lock.
    // Returns whether this lane's cohort ran.
    const auto run_winners = [&](bool leader_won) {
      const bool won = (__ballot_sync(active, leader_won) & cohort) != 0;
      __syncwarp(active);
      for (int now = 0; __any_sync(active, won && turn >= now); ++now) {
        if (won && turn == now) section();
        if (leader_won && now % kTurnsPerMark == kTurnsPerMark - 1) erase_mark();
        __syncwarp(active);
      }
      if (leader_won) unlock();
      return won;
    };
    const bool ran_at_once = run_winners(turn == 0 && !done && try_lock());
    done |= ran_at_once;
    if (__all_sync(active, done)) return;
    Waiter waiter(*this, turn == 0 && !done);
    bool stalled = !__any_sync(active, ran_at_once);
    do {
      // While some lane gets through, sleeping would only hold up the others.
      const bool leads = turn == 0 && !done;
      if (leads && stalled) waiter.pause();
      __syncwarp(active);
      const bool ran = run_winners(leads && waiter.attempt());
      stalled = !__any_sync(active, ran);
      done |= ran;
    } while (!__all_sync(active, done));
  }

  // The same for a whole block, which takes the lock once. Every thread of the block must call it,
  // with the same mutex. If the first thread has returned, and nearly always if they pass different
  // mutexes, the kernel stops with a message.
  template <class Section>
  __device__ void with_lock(whole_block, Section&& section) {
    const int rank = detail::rank_in_block();
    const int warps = (detail::threads_in_block() + detail::kWarp - 1) / detail::kWarp;
    // The barriers in here also wait for any thread that still wants this mutex in an earlier call.
    require_whole_block(rank);
    if (rank == 0) lock();
    __syncthreads();
    for (int warp = 0; warp < warps; ++warp) {
      if (warp == rank / detail::kWarp) take_turns(section);
      __syncthreads();
    }
    if (rank == 0) unlock();
  }
#endif

 private:
  using Word = detail::LockWord<Scope>;

  static constexpr unsigned kHeld = 1;

  // A number that changes with the holder, at no cost to holders: the first waiter to ask writes
  // the time above kHeld, and unlock() erases it. Relaxed: it only decides when to give up.
  CONTEND_HOST_DEVICE unsigned holder_mark() {
    const unsigned mark = static_cast<unsigned>(detail::now_ns()) | 2 | kHeld;
    unsigned seen = kHeld;
    cuda::atomic_ref<unsigned, Scope>(held_).compare_exchange_strong(seen, mark,
                                                                     cuda::memory_order_relaxed);
    return seen > kHeld ? seen : mark;
  }

  // Each waiter sleeps about this long for each rival, so the lock is polled at one rate however
  // many wait. A shorter sleep leaves the lock idle less, but slows the holder's own accesses more.
  static constexpr unsigned kCyclesPerRival = Scope == cuda::thread_scope_block ? 4 : 64;

  // The count of waiters is relaxed: it only sets the length of sleeps.
  class Waiter {
   public:
    CONTEND_HOST_DEVICE explicit Waiter(basic_mutex& mutex, bool joins = true) : mutex_(mutex) {
      if (joins) rivals_ = Word(mutex_.waiters_).increment();
    }

    CONTEND_HOST_DEVICE bool attempt() {
      const unsigned start = detail::now_cycles();
      const unsigned waiters = Word(mutex_.waiters_).load();
      const bool won = mutex_.try_lock();
      Word(mutex_.waiters_).decrement_if(won);
      rivals_ = waiters - 1;
      if (Scope != cuda::thread_scope_block && !won) cycles_each_ = cycles_after(start);
      return won;
    }

    CONTEND_HOST_DEVICE void pause() {
      watchdog_.tick([this] { return mutex_.holder_mark(); });
      detail::sleep_about(rivals_ * cycles_each_);
    }

   private:
    // Mutexes that lie side by side share a queue in the L2 cache, and their waiters together can
    // fill it. An attempt then takes over 1,024 cycles, and the sleep grows with the square of
    // that.
    CONTEND_HOST_DEVICE static unsigned cycles_after(unsigned start) {
      const unsigned taken = detail::now_cycles() - start;
      const unsigned bounded = taken < 1024 ? 1024 : taken > 4096 ? 4096 : taken;
      return kCyclesPerRival * bounded * bounded >> 20;
    }

    basic_mutex& mutex_;
    detail::Watchdog watchdog_{
        Scope == cuda::thread_scope_block ? "contend::block_mutex" : "contend::mutex",
        CONTEND_STUCK("Deadlock: the holder does not unlock. Was the mutex zeroed? Does a thread "
                      "take it twice, or wait while it holds it?")};
    unsigned rivals_ = 0;
    unsigned cycles_each_ = kCyclesPerRival;
  };

#ifdef __CUDACC__
  // One acquisition may run many sections, so its holder shows progress after this many.
  static constexpr int kTurnsPerMark = 8;

  __device__ void erase_mark() {
    cuda::atomic_ref<unsigned, Scope>(held_).store(kHeld, cuda::memory_order_relaxed);
  }

  // More rounds help where a mutex has up to hundreds of rivals, and hurt where it has thousands.
  static constexpr int kMostIdleRounds = 16;

  // Compares a hash of the threads' addresses, one bit per barrier. It misses one pair of different
  // mutexes in 256.
  __device__ void require_whole_block(int rank) const {
    constexpr int kBits = 8;
    auto hash = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(this) / sizeof(*this));
    hash ^= hash >> 2 * kBits;
    hash ^= hash >> kBits;
    bool wrong = __syncthreads_or(rank == 0) == 0;
#pragma unroll
    for (int bit = 0; bit < kBits; ++bit) {
      const bool set = (hash >> bit & 1) != 0;
      wrong |= (__syncthreads_or(set) != 0) != set;
    }
    if (wrong) {
      detail::fail("contend::mutex::with_lock(whole_block)",
                   "Every thread of the block must call it, with the same mutex.");
    }
  }

  // For a whole warp: whether its lanes have few mutexes among them. The first is exact, and the
  // second is a quick guess.
  __device__ bool many_lanes_share_mutexes() const {
    using namespace detail;
    const bool shares = __popc(lanes_sharing(kAllLanes, this)) > 1;
    return __popc(__ballot_sync(kAllLanes, shares)) >= kWarp / 3;
  }

  __device__ bool neighbours_share_mutexes() const {
    const auto own = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(this));
    bool shares = false;
#pragma unroll
    for (int distance = 1; distance <= 2; ++distance) {
      shares |= own == __shfl_down_sync(detail::kAllLanes, own, distance) &&
                detail::lane_id() + distance < detail::kWarp;
    }
    return __popc(__ballot_sync(detail::kAllLanes, shares)) >= 2;
  }

  // For a whole warp: with a constant mask, a turn is only its section's instructions. __syncwarp
  // orders memory among the lanes, which extends the leader's acquire and release to them all.
  template <class Section>
  __device__ void take_turns(Section& section) {
    // Quick turns end long before any limit, and a store would slow them.
    constexpr unsigned kQuickCycles = 1U << 18;
    __syncwarp();
    const unsigned start = detail::now_cycles();
#pragma unroll 1
    for (int first = 0; first < detail::kWarp; first += kTurnsPerMark) {
#pragma unroll
      for (int now = 0; now < kTurnsPerMark; ++now) {
        if (detail::lane_id() - first == now) section();
        __syncwarp();
      }
      // Lanes may read different clocks, so no __syncwarp may depend on one.
      if (detail::lane_id() == 0 && detail::now_cycles() - start > kQuickCycles) {
        erase_mark();
      }
    }
  }
#endif

  unsigned held_;
  unsigned waiters_;
};

// For any threads of one GPU.
using mutex = basic_mutex<cuda::thread_scope_device>;
// For the threads of one block, in shared memory.
using block_mutex = basic_mutex<cuda::thread_scope_block>;

}  // namespace contend
