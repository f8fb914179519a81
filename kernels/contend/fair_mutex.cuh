// A lock that serves threads in the order in which they ask. Also compiles as plain C++.
#pragma once

#include <cstdint>
#include <cuda/atomic>
#include <type_traits>

#include "contend/detail/waiting/watchdog.cuh"

namespace contend {

// A ticket lock in one word, so that a single atomic both joins the line and tells whether the lock
// was free. The low half is the length of the line, holder included. The high half is the ticket
// being served, which wraps by overflowing out of the word and so never disturbs the length.
//
// All-zero bytes are an unlocked mutex, so cudaMemset initialises an array of them. In shared
// memory, one thread runs `new (&m) fair_block_mutex{}` before a barrier.
//
// Progress: first come, first served, so no waiter starves. Lanes that call lock() together are
// served in some order among themselves.
// Memory order: locking acquires and unlocking releases, at `Scope`. Plain data is safe inside.
// Errors: if the line stands still for CONTEND_WAIT_LIMIT_MS, the kernel stops with a message.
template <cuda::thread_scope Scope>
class basic_fair_mutex {
 public:
  basic_fair_mutex() = default;
  basic_fair_mutex(const basic_fair_mutex&) = delete;
  basic_fair_mutex& operator=(const basic_fair_mutex&) = delete;

  // Waits for all who asked earlier. It is not recursive.
  CONTEND_HOST_DEVICE void lock() {
    // Acquire, here and in each poll: whichever finds the lock free must see the last holder's
    // writes.
    const Word joined = Atomic(word_).fetch_add(1, cuda::memory_order_acquire);
    unsigned ahead = length(joined);
    const unsigned ticket = serving(joined) + ahead;
    detail::Watchdog watchdog(kInBlock ? "contend::fair_block_mutex" : "contend::fair_mutex",
                              CONTEND_STUCK("Deadlock: the line has stopped. Was the mutex zeroed, "
                                            "and is there one unlock() for each lock()?"));
    for (; ahead != 0; watchdog.tick([&] { return ahead; })) {
      detail::sleep_in_line(ahead, kNsPerPlace);
      ahead = (ticket - serving(Atomic(word_).load(cuda::memory_order_acquire))) & kHalfMask;
    }
  }

  // Never waits, and never passes a waiter. It fails only if a thread held the mutex or waited for
  // it during the call.
  CONTEND_HOST_DEVICE bool try_lock() {
    // Relaxed: the exchange checks what this reads, and acquires.
    Word seen = Atomic(word_).load(cuda::memory_order_relaxed);
    return length(seen) == 0 &&
           Atomic(word_).compare_exchange_strong(seen, seen + 1, cuda::memory_order_acquire,
                                                 cuda::memory_order_relaxed);
  }

  // The caller must hold the mutex. That is not checked, and a mistake leaves the mutex unusable.
  CONTEND_HOST_DEVICE void unlock() {
    // Serves the next ticket and leaves the line. Release: the next holder must see this one's
    // writes.
    constexpr Word kHandOver = kOneTicket - 1;
#ifdef __CUDA_ARCH__
    // A 64-bit fetch_add on a generic address waits for a reply, even if its result is unused.
    if constexpr (Scope == cuda::thread_scope_device) {
      if (__isGlobal(&word_)) {
        asm volatile("red.release.gpu.global.add.u64 [%0], %1;"
                     :
                     : "l"(__cvta_generic_to_global(&word_)), "l"(kHandOver)
                     : "memory");
        return;
      }
    }
#endif
    Atomic(word_).fetch_add(kHandOver, cuda::memory_order_release);
  }

 private:
  // Shared memory adds 64-bit words in a compare-and-swap loop, which a thread could lose for ever.
  // Half of a 32-bit word is enough to count a block's threads.
  static constexpr bool kInBlock = Scope == cuda::thread_scope_block;
  using Word = std::conditional_t<kInBlock, std::uint32_t, std::uint64_t>;
  using Atomic = cuda::atomic_ref<Word, Scope>;

  static constexpr int kHalfBits = 4 * sizeof(Word);
  static constexpr Word kOneTicket = Word{1} << kHalfBits;
  static constexpr unsigned kHalfMask = kOneTicket - 1;

  static constexpr unsigned kNsPerPlace = kInBlock ? 20 : 200;

  CONTEND_HOST_DEVICE static unsigned length(Word word) { return word & kHalfMask; }
  CONTEND_HOST_DEVICE static unsigned serving(Word word) { return word >> kHalfBits; }

  Word word_;
};

// For any threads of one GPU. 8 bytes.
using fair_mutex = basic_fair_mutex<cuda::thread_scope_device>;
// For the threads of one block, in shared memory. 4 bytes.
using fair_block_mutex = basic_fair_mutex<cuda::thread_scope_block>;

}  // namespace contend
