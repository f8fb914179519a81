// A lock that moves the sections to one thread, in place of moving the data between threads.
// Also compiles as plain C++.
#pragma once

#include <cstdint>
#include <cuda/atomic>
#include <type_traits>

#include "contend/detail/clock.cuh"

namespace contend {

// Callers gather in batches. The first of a batch runs all its sections, one after another, with
// the data in its own L1 cache and one pair of fences for them all.
//
// All-zero bytes are an idle mutex. It must lie in global memory.
// Progress: batches run in order. A caller that finds one full tries the next, and may starve. A
// wait longer than CONTEND_WAIT_LIMIT_MS traps.
// Memory order: what a caller wrote before run() is visible to its section, and what that and all
// earlier sections wrote is visible to the caller afterwards, at device scope.
template <class Argument, int kBatchSize = 1024>
class delegated_mutex {
  static_assert(std::is_trivially_copyable_v<Argument>, "arguments are copied between threads");

 public:
  delegated_mutex() = default;
  delegated_mutex(const delegated_mutex&) = delete;
  delegated_mutex& operator=(const delegated_mutex&) = delete;

  // Returns once `section(argument)` has run, alone, on this or another thread. So all callers must
  // pass the same section, and neither it nor `argument` may point to local or shared memory. The
  // section must not take a lock or wait for another thread.
  template <class Section>
  CONTEND_HOST_DEVICE void run(const Argument& argument, Section&& section) {
    const Ticket ticket = join();
    Buffer& buffer = buffers_[ticket.batch % kBuffers];
    if (ticket.index > 0) {
      wait_until_done(ticket.batch + 1 - kBuffers, false);  // the buffer's last use
      buffer.arguments[ticket.index] = argument;
      // Release: the leader must see the argument, and all that this thread wrote before.
      Atomic<unsigned>(buffer.posted).fetch_add(1, cuda::memory_order_release);
      wait_until_done(ticket.batch + 1, true);
      return;
    }

    // The batch stays open while the one before it runs, and so grows with the load.
    wait_until_done(ticket.batch, false);
    buffer.arguments[0] = argument;
    const unsigned size = close(ticket.batch, buffer);
    run_batch(buffer, size, section);
    // Release: the callers and the next leader must see what the sections wrote.
    Atomic<unsigned>(done_).store(ticket.batch + 1, cuda::memory_order_release);
  }

 private:
  static constexpr int kBuffers = 2;  // one batch gathers while another runs

  template <class Word>
  using Atomic = cuda::atomic_ref<Word, cuda::thread_scope_device>;

  struct Ticket {
    unsigned batch;
    unsigned index;
  };

  struct Buffer {
    alignas(128) unsigned posted;
    alignas(128) Argument arguments[kBatchSize];
  };

  // Relaxed: `open_` hands out places, and `done_` orders the buffers' reuse.
  CONTEND_HOST_DEVICE Ticket join() {
    constexpr unsigned kCyclesPerRival = 4;
    const Atomic<std::uint64_t> open(open_);
    for (detail::Watchdog watchdog;;) {
      const std::uint64_t seen = open.fetch_add(1, cuda::memory_order_relaxed);
      const Ticket ticket{static_cast<unsigned>(seen >> 32), static_cast<unsigned>(seen)};
      if (ticket.index < kBatchSize) return ticket;
      do {
        watchdog.tick();
        detail::sleep_about(ticket.index * kCyclesPerRival);
      } while (open.load(cuda::memory_order_relaxed) >> 32 == ticket.batch);
    }
  }

  // Opens the next batch. Returns this one's size, once all its arguments are posted.
  CONTEND_HOST_DEVICE unsigned close(unsigned batch, Buffer& buffer) {
    const Atomic<unsigned> posted(buffer.posted);
    const auto joined = static_cast<unsigned>(Atomic<std::uint64_t>(open_).exchange(
        std::uint64_t{batch + 1} << 32, cuda::memory_order_relaxed));
    // Acquire pairs with the callers' release. The first load travels beside the exchange.
    unsigned seen = posted.load(cuda::memory_order_acquire);
    const unsigned size = joined < kBatchSize ? joined : kBatchSize;
    for (detail::Watchdog watchdog; seen != size - 1; watchdog.tick())
      seen = posted.load(cuda::memory_order_acquire);
    posted.store(0, cuda::memory_order_relaxed);
    return size;
  }

  // Acquire pairs with the leaders' release. It also empties the SM's L1 cache, where the leader
  // may be working, so a long wait polls relaxed first.
  CONTEND_HOST_DEVICE void wait_until_done(unsigned batches, bool long_wait) {
    const auto reached = [&](cuda::memory_order order) {
      return static_cast<int>(Atomic<unsigned>(done_).load(order) - batches) >= 0;
    };
    detail::Watchdog watchdog;
    while (long_wait && !reached(cuda::memory_order_relaxed)) watchdog.tick();
    while (!reached(cuda::memory_order_acquire)) watchdog.tick();
  }

  // Loads each group of arguments while the group before it runs, so that no section waits for the
  // L2 cache.
  template <class Section>
  static CONTEND_HOST_DEVICE void run_batch(const Buffer& buffer, unsigned size, Section& section) {
    constexpr unsigned kGroup =
        sizeof(Argument) <= 16 ? 64 / (sizeof(Argument) < 4 ? 4 : sizeof(Argument)) : 1;
    Argument next[kGroup];
    for (unsigned i = 0; i < kGroup; ++i) next[i] = buffer.arguments[i < size ? i : 0];
    for (unsigned first = 0; first < size; first += kGroup) {
      Argument group[kGroup];
      for (unsigned i = 0; i < kGroup; ++i) {
        group[i] = next[i];
        if (first + kGroup + i < size) next[i] = buffer.arguments[first + kGroup + i];
      }
      if (first + kGroup <= size) {
        for (unsigned i = 0; i < kGroup; ++i) section(group[i]);
      } else {
        for (unsigned i = first; i < size; ++i) section(buffer.arguments[i]);
      }
    }
  }

  alignas(128) std::uint64_t open_;  // the open batch's number, above how many have joined it
  alignas(128) unsigned done_;       // batches that have run
  Buffer buffers_[kBuffers];
};

}  // namespace contend
