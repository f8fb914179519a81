// Finds out whether all the callers in a batch of a delegated_mutex pass the same section, so that
// one thread's copy can stand for them all. Also compiles as plain C++.
#pragma once

#include <cstdint>
#include <cstring>
#include <cuda/atomic>
#include <type_traits>

#include "contend/detail/waiting/clock.cuh"

namespace contend::detail {

constexpr int kMostCaptureWords = 16;

template <class T>
constexpr int kWordsIn = std::is_empty_v<T> ? 0 : (sizeof(T) + 7) / 8;

// Whether a word of `object` is an address in local or shared memory, which means something else to
// another thread. A number that only looks like one costs time, and changes no result.
template <class T>
CONTEND_HOST_DEVICE bool may_hold_private_address([[maybe_unused]] const T& object) {
  bool found = false;
#ifdef __CUDA_ARCH__
  if constexpr (alignof(T) >= alignof(void*) && !std::is_empty_v<T>) {
    const void* words[kWordsIn<T>];
    memcpy(words, static_cast<const void*>(&object), sizeof(T));
    for (const void* word : words) found |= __isLocal(word) || __isShared(word);
  }
#endif
  return found;
}

// A section's type and captures, as words. The first is 0 if only its own caller may run it.
template <class Section, class Argument>
struct SectionWords {
  // A section that changes its own captures must change its caller's copy.
  static constexpr bool kComparable =
      std::is_trivially_copyable_v<Section> && kWordsIn<Section> <= kMostCaptureWords &&
      (std::is_empty_v<Section> || std::is_invocable_v<const Section&, const Argument&>);
  static constexpr int kSize = 1 + (kComparable ? kWordsIn<Section> : 0);

  CONTEND_HOST_DEVICE SectionWords([[maybe_unused]] const Section& section,
                                   [[maybe_unused]] const Argument& argument) {
    if constexpr (kComparable) {
      static char one_for_each_type;
      if (may_hold_private_address(section) || may_hold_private_address(argument)) return;
      words[0] = reinterpret_cast<std::uintptr_t>(&one_for_each_type);
      if constexpr (kSize > 1)
        memcpy(words + 1, static_cast<const void*>(&section), sizeof(Section));
    }
  }

  std::uint64_t words[kSize] = {};
};

// Which bits were set in any caller's words, and which were clear in any. All zeros is no caller.
class SeenSections {
 public:
  // Relaxed: the caller releases afterwards.
  template <class Words>
  CONTEND_HOST_DEVICE void add(const Words& own) {
    using Atomic = cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device>;
    for (int i = 0; i < Words::kSize; ++i) {
      const std::uint64_t word = own.words[i];
#ifdef __CUDA_ARCH__
      // A 64-bit atomic on a generic address waits for a reply, even if its result is unused.
      if (__isGlobal(this)) {
        asm volatile(
            "red.relaxed.gpu.global.or.b64 [%0], %1;"
            "red.relaxed.gpu.global.or.b64 [%0 + 8], %2;" ::"l"(
                __cvta_generic_to_global(bits_ + i)),
            "l"(word), "l"(~word)
            : "memory");
        continue;
      }
#endif
      Atomic(bits_[i].set).fetch_or(word, cuda::memory_order_relaxed);
      Atomic(bits_[i].clear).fetch_or(~word, cuda::memory_order_relaxed);
    }
  }

  // Whether all that were added equal `own`, and may run on any thread. It then forgets them.
  template <class Words>
  CONTEND_HOST_DEVICE bool take_if_all_are(const Words& own) {
    bool same = own.words[0] != 0;
    for (int i = 0; i < Words::kSize; ++i) {
      const Bits seen = bits_[i];
      same &= seen.set == own.words[i] && seen.clear == ~own.words[i];
      bits_[i] = {};
    }
    for (int i = Words::kSize; !same && i <= kMostCaptureWords; ++i) bits_[i] = {};
    return same;
  }

 private:
  struct alignas(16) Bits {
    std::uint64_t set;
    std::uint64_t clear;
  };

  Bits bits_[1 + kMostCaptureWords];
};

}  // namespace contend::detail
