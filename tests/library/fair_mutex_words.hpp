// What the tests know of a fair mutex's word: the ticket being served, above the line's length.
#pragma once

#include <cstdint>
#include <type_traits>

#include "contend/fair_mutex.cuh"

namespace contend::test {

template <class Mutex>
using WordOf = std::conditional_t<sizeof(Mutex) == 4, std::uint32_t, std::uint64_t>;

template <class Mutex>
constexpr WordOf<Mutex> kOneTicket = WordOf<Mutex>{1} << 4 * sizeof(Mutex);

// The word of a free mutex that has been taken `sections` times. A negative number leaves it that
// many sections before its tickets wrap.
template <class Mutex>
CONTEND_HOST_DEVICE constexpr WordOf<Mutex> free_after(int sections) {
  return static_cast<WordOf<Mutex>>(sections) * kOneTicket<Mutex>;
}

template <class Mutex>
CONTEND_HOST_DEVICE cuda::atomic_ref<WordOf<Mutex>, cuda::thread_scope_device> word_of(
    Mutex& mutex) {
  return cuda::atomic_ref<WordOf<Mutex>, cuda::thread_scope_device>(
      reinterpret_cast<WordOf<Mutex>&>(mutex));
}

// Returns once `length` threads hold the mutex or wait for it.
template <class Mutex>
CONTEND_HOST_DEVICE void wait_for_line(Mutex& mutex, unsigned length) {
  detail::Watchdog watchdog("wait_for_line", "The line has another length.");
  while (word_of(mutex).load(cuda::memory_order_relaxed) % kOneTicket<Mutex> != length) {
    watchdog.tick();
  }
}

}  // namespace contend::test
