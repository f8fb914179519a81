// Hands out slots with one global atomic per counter and block, where atomicAdd takes one per
// thread.
//
// The threads of a block must call these together, as they would __syncthreads(). If some have left
// the kernel, the others reserve without merging across warps. They take 1,024 counters' worth of
// static shared memory. Like atomicAdd, they are relaxed at device scope, and the counters wrap.
#pragma once

#include <cstddef>
#include <cstdint>

#include "contend/warp.cuh"

namespace contend {
namespace detail {

// The block's copy of some neighbouring counters.
template <class Word>
struct CounterWindow {
  static constexpr int kSize = 1024;

  std::uintptr_t start;  // the address of the first
  Word counts[kSize];    // what the block wants of each, and then where its slots begin
};

template <class Word>
__device__ CounterWindow<Word>& counter_window() {
  __shared__ CounterWindow<Word> window;
  return window;
}

// Sets slots[i] by calling `reserve` on counter_of(i), or on its copy. If that is null, the slot is
// -1. The window begins at the first thread's `start`, and a counter outside it has no copy. It
// keeps no pointers and does not unroll its loops, so that blocks of 1,024 have enough registers.
template <class Size, std::size_t N, class CounterOf, class Reserve>
__device__ void reserve_in_block(std::uintptr_t start, CounterOf counter_of, Size (&slots)[N],
                                 Reserve reserve) {
  static_assert(std::is_integral_v<Size> && kCanAdd<Size>, "a 32- or 64-bit integer");
  using Word = SumOf<Size>;
  auto& window = counter_window<Word>();
  constexpr int kSize = CounterWindow<Word>::kSize;
  if (rank_in_block() == 0) window.start = start;
#pragma unroll 1
  for (int i = rank_in_block(); i < kSize; i += threads_in_block()) window.counts[i] = 0;
  // The loops over the window need every thread.
  const bool whole = sync_is_whole_block();

  // The usual case has no branch between its atomics, so that they overlap.
  int copies[N];
  bool all_copied = true;
#pragma unroll
  for (std::size_t i = 0; i < N; ++i) {
    const auto counter = reinterpret_cast<std::uintptr_t>(counter_of(i));
    const std::uintptr_t offset = counter - window.start;
    const bool copied = whole && counter != 0 && offset < sizeof(window.counts);
    copies[i] = copied ? static_cast<int>(offset / sizeof(Word)) : -1;
    all_copied &= copied;
  }
  if (all_copied) {
#pragma unroll
    for (std::size_t i = 0; i < N; ++i) slots[i] = reserve(window.counts + copies[i]);
  } else {
#pragma unroll
    for (std::size_t i = 0; i < N; ++i) {
      auto* const counter = reinterpret_cast<Word*>(counter_of(i));
      slots[i] = copies[i] >= 0       ? reserve(window.counts + copies[i])
                 : counter != nullptr ? reserve(counter)
                                      : static_cast<Word>(-1);
    }
  }
  __syncthreads();
  if (!whole) return;

#pragma unroll 1
  for (int i = rank_in_block(); i < kSize; i += threads_in_block()) {
    const Word wanted = window.counts[i];
    if (wanted != 0)
      window.counts[i] = atomicAdd(reinterpret_cast<Word*>(window.start) + i, wanted);
  }
  __syncthreads();
#pragma unroll
  for (std::size_t i = 0; i < N; ++i) {
    if (copies[i] >= 0) slots[i] = to_sum(slots[i]) + window.counts[copies[i]];
  }
  __syncthreads();  // before another call clears the window
}

}  // namespace detail

// Adds `count` to *counter, and returns the first of the `count` slots that are now this thread's.
// A thread that wants none passes 0, and its result means nothing. `count` is never negative.
// Threads may pass different counters. Those within 512 of the first thread's are merged.
template <class Size>
__device__ Size block_reserve(Size* counter, detail::Same<Size> count = 1) {
  using namespace detail;
  constexpr std::size_t kBytesBefore = sizeof(CounterWindow<Size>::counts) / 2;
  Size slots[1];
  reserve_in_block(
      reinterpret_cast<std::uintptr_t>(counter) - kBytesBefore,
      [=](std::size_t) { return count != 0 ? counter : nullptr; }, slots,
      [=](SumOf<Size>* word) { return warp_reserve(word, count); });
  return slots[0];
}

// Reserves one slot from counters[keys[i]], for each i, and writes its index to slots[i]. A
// negative key reserves nothing, and its slot is -1. The first 1,024 counters are merged.
template <class Size, class Key, std::size_t N>
__device__ void block_reserve(Size* counters, const Key (&keys)[N], Size (&slots)[N]) {
  using namespace detail;
  static_assert(std::is_integral_v<Key>, "keys are integers");
  reserve_in_block(
      reinterpret_cast<std::uintptr_t>(counters),
      [&](std::size_t i) {
        return static_cast<std::int64_t>(keys[i]) < 0 ? nullptr : counters + keys[i];
      },
      slots,
      [](SumOf<Size>* word) {
        return kSharedAddIsNative<Size> ? atomicAdd(word, 1) : warp_reserve(word);
      });
}

}  // namespace contend
