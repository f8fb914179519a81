// A lock that moves the sections to one thread, in place of moving the data between threads.
// Also compiles as plain C++.
#pragma once

#include <cstdint>
#include <cuda/atomic>
#include <type_traits>

#include "contend/detail/waiting/same_section.cuh"
#include "contend/detail/waiting/watchdog.cuh"

namespace contend {

// Callers gather in batches. If all of a batch pass the same section with the same captures, the
// first runs it for them all, with the data in its own L1 cache and one pair of fences. Otherwise
// they take turns, as at a ticket lock, and each runs its own.
//
// All-zero bytes are an idle mutex. It must lie in global memory.
// Progress: batches run in order. A caller that finds one full tries the next, and may starve. If
// no section ends for CONTEND_WAIT_LIMIT_MS, the kernel stops with a message.
// Memory order: what a caller wrote before run() is visible to its section, and what that and all
// earlier sections wrote is visible to the caller afterwards, at device scope.
template <class Argument, int kBatchSize = 1024>
class delegated_mutex {
  static_assert(std::is_trivially_copyable_v<Argument>, "arguments are copied between threads");

 public:
  delegated_mutex() = default;
  delegated_mutex(const delegated_mutex&) = delete;
  delegated_mutex& operator=(const delegated_mutex&) = delete;

  // Returns once the caller's own `section(argument)` has run, alone. That may be on another
  // thread, so the section must not itself read threadIdx or blockIdx, or name a __shared__
  // variable: capture them. It must not take a lock or wait for another thread.
  //
  // It is fast if the callers differ only in `argument`. They take turns if their captures differ,
  // take over 128 bytes or can be changed by the section, or if a capture or the argument points to
  // local or shared memory, as with [&].
  template <class Section>
  CONTEND_HOST_DEVICE void run(const Argument& argument, Section&& section) {
    const detail::SectionWords<std::decay_t<Section>, Argument> own(section, argument);
    const Ticket ticket = join();
    Buffer& buffer = buffers_[ticket.batch % kBuffers];
    if (ticket.index > 0) {
      wait_for_batch(ticket.batch + 1 - kBuffers);  // the one after the buffer's last use
      buffer.arguments[ticket.index] = argument;
      buffer.sections.add(own);
      // Release: the leader must see both, and all that this thread wrote before.
      Atomic<unsigned>(buffer.posted).fetch_add(1, cuda::memory_order_release);
      if (!wait_for_turn(ticket)) return;
    } else {
      // The batch stays open while the one before it runs, and so grows with the load.
      wait_for_batch(ticket.batch);
      buffer.arguments[0] = argument;
      const unsigned size = close(ticket.batch, buffer);
      if (run_batch(buffer, size, section, own)) return serve({ticket.batch + 1, 0});
      buffer.size = size;
    }
    const bool is_last = ticket.index + 1 == buffer.size;
    section(argument);
    serve(is_last ? Ticket{ticket.batch + 1, 0} : Ticket{ticket.batch, ticket.index + 1});
  }

 private:
  static constexpr int kBuffers = 2;  // one batch gathers while another runs

  template <class Word>
  using Atomic = cuda::atomic_ref<Word, cuda::thread_scope_device>;

  struct Ticket {
    unsigned batch;
    unsigned index;

    CONTEND_HOST_DEVICE static Ticket of(std::uint64_t word) {
      return {static_cast<unsigned>(word >> 32), static_cast<unsigned>(word)};
    }
    CONTEND_HOST_DEVICE std::uint64_t word() const { return std::uint64_t{batch} << 32 | index; }
    CONTEND_HOST_DEVICE bool has_reached(unsigned other_batch) const {
      return static_cast<int>(batch - other_batch) >= 0;
    }
  };

  struct Buffer {
    alignas(128) unsigned posted;
    unsigned size;  // of a batch whose callers take turns
    alignas(128) detail::SeenSections sections;
    alignas(128) Argument arguments[kBatchSize];
  };

  class Wait {
   public:
    CONTEND_HOST_DEVICE explicit Wait(delegated_mutex& owner) : mutex_(owner) {}

    // Relaxed: these only decide when to give up.
    CONTEND_HOST_DEVICE void tick() {
      watchdog_.tick([this] {
        const Ticket served = mutex_.served(cuda::memory_order_relaxed);
        return served.batch * kBatchSize + served.index +
               Atomic<unsigned>(mutex_.running_).load(cuda::memory_order_relaxed);
      });
    }

   private:
    delegated_mutex& mutex_;
    detail::Watchdog watchdog_{
        "contend::delegated_mutex",
        CONTEND_STUCK("Deadlock: no section ends. Was the mutex zeroed? Does "
                      "a section take a lock, or wait?")};
  };

  // Relaxed: `open_` hands out places, and `served_` orders the buffers' reuse.
  CONTEND_HOST_DEVICE Ticket join() {
    constexpr unsigned kCyclesPerRival = 4;
    const Atomic<std::uint64_t> open(open_);
    for (Wait wait(*this);;) {
      const Ticket ticket = Ticket::of(open.fetch_add(1, cuda::memory_order_relaxed));
      if (ticket.index < kBatchSize) return ticket;
      do {
        wait.tick();
        detail::sleep_about(ticket.index * kCyclesPerRival);
      } while (Ticket::of(open.load(cuda::memory_order_relaxed)).batch == ticket.batch);
    }
  }

  // Opens the next batch. Returns this one's size, once all its arguments are posted.
  CONTEND_HOST_DEVICE unsigned close(unsigned batch, Buffer& buffer) {
    const Atomic<unsigned> posted(buffer.posted);
    const auto joined = static_cast<unsigned>(Atomic<std::uint64_t>(open_).exchange(
        Ticket{batch + 1, 0}.word(), cuda::memory_order_relaxed));
    // Acquire pairs with the callers' release. The first load travels beside the exchange.
    unsigned seen = posted.load(cuda::memory_order_acquire);
    const unsigned size = joined < kBatchSize ? joined : kBatchSize;
    for (Wait wait(*this); seen != size - 1; wait.tick())
      seen = posted.load(cuda::memory_order_acquire);
    posted.store(0, cuda::memory_order_relaxed);
    return size;
  }

  CONTEND_HOST_DEVICE Ticket served(cuda::memory_order order) {
    return Ticket::of(Atomic<std::uint64_t>(served_).load(order));
  }

  // Release: the callers and whoever runs next must see what the sections wrote.
  CONTEND_HOST_DEVICE void serve(Ticket next) {
    Atomic<std::uint64_t>(served_).store(next.word(), cuda::memory_order_release);
  }

  // Until all earlier batches have run. Acquire pairs with serve().
  CONTEND_HOST_DEVICE void wait_for_batch(unsigned batch) {
    for (Wait wait(*this); !served(cuda::memory_order_acquire).has_reached(batch);) wait.tick();
  }

  // Returns false if the leader has run this caller's section. An acquire empties the SM's L1
  // cache, where the leader may be working, so it polls relaxed first.
  CONTEND_HOST_DEVICE bool wait_for_turn(Ticket own) {
    constexpr unsigned kNsPerTurn = 200;
    for (Wait wait(*this);; wait.tick()) {
      const Ticket now = served(cuda::memory_order_relaxed);
      if (now.has_reached(own.batch + 1) || now.word() == own.word()) break;
      if (now.batch == own.batch && now.index > 0) {
        detail::sleep_in_line(own.index - now.index, kNsPerTurn);
      }
    }
    return served(cuda::memory_order_acquire).batch == own.batch;
  }

  // Tells the waiters that the batch is moving. The compiler may keep the sections' data in
  // registers across it.
  CONTEND_HOST_DEVICE void show_progress([[maybe_unused]] unsigned index) {
#ifdef __CUDA_ARCH__
    asm volatile("st.relaxed.gpu.u32 [%0], %1;" ::"l"(&running_), "r"(index));
#else
    Atomic<unsigned>(running_).store(index, cuda::memory_order_relaxed);
#endif
  }

  // Returns false, and runs nothing, unless all callers pass the leader's `section`. It loads each
  // group of arguments while the group before it runs, so that no section waits for the L2 cache.
  template <class Section, class Words>
  CONTEND_HOST_DEVICE bool run_batch(Buffer& buffer, unsigned size, Section& section,
                                     const Words& own) {
    constexpr unsigned kGroup =
        sizeof(Argument) <= 16 ? 64 / (sizeof(Argument) < 4 ? 4 : sizeof(Argument)) : 1;
    const auto run = [&](unsigned index, const Argument& argument) {
      section(argument);
      show_progress(index);
    };
    Argument next[kGroup];
    for (unsigned i = 0; i < kGroup; ++i) next[i] = buffer.arguments[i < size ? i : 0];
    if (size > 1 && !buffer.sections.take_if_all_are(own)) return false;
    for (unsigned first = 0; first < size; first += kGroup) {
      Argument group[kGroup];
      for (unsigned i = 0; i < kGroup; ++i) {
        group[i] = next[i];
        if (first + kGroup + i < size) next[i] = buffer.arguments[first + kGroup + i];
      }
      if (first + kGroup <= size) {
        for (unsigned i = 0; i < kGroup; ++i) run(first + i, group[i]);
      } else {
        for (unsigned i = first; i < size; ++i) run(i, buffer.arguments[i]);
      }
    }
    return true;
  }

  alignas(128) std::uint64_t open_;    // the open batch's number, above how many have joined it
  alignas(128) std::uint64_t served_;  // the ticket whose turn it is
  alignas(128) unsigned running_;      // the last section that a leader ran, in its batch
  Buffer buffers_[kBuffers];
};

}  // namespace contend
