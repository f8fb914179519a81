// A block's cache of sums in shared memory, in front of global atomics. A slot goes to the first
// key that asks for it, and a hot key asks early. Other keys pass through to the output.
#pragma once

#include <cstring>
#include <type_traits>

#include "contend/detail/launch.cuh"

namespace contend::detail {

// Shared memory has no native floating-point add, and the compare-and-swap loop behind atomicAdd
// lets one thread through per round trip. Exchanges never fail: take the sum out, add, and put it
// back. Whatever that displaces is another thread's sum, so go round again with it.
template <class Sum>
__device__ void add_in_shared(Sum* slot, Sum amount) {
  using Word = std::conditional_t<sizeof(Sum) == 4, unsigned, unsigned long long>;
  Word* word = reinterpret_cast<Word*>(slot);
  if constexpr (std::is_integral_v<Sum>) {
    atomicAdd(word, static_cast<Word>(amount));
  } else {
#ifdef LAB_CAS
    atomicAdd(slot, amount); return;
#endif
    const auto exchange = [&](Sum value) {
      Word bits;
      memcpy(&bits, &value, sizeof(Sum));
      bits = atomicExch(word, bits);
      memcpy(&value, &bits, sizeof(Sum));
      return value;
    };
    do {
      amount = exchange(amount + exchange(0));
    } while (amount != 0);
  }
}

// `Spill` adds a sum to the output: spill(key, sum).
template <class Sum, class Spill>
class HotCache {
 public:
  static constexpr std::size_t bytes(int slot_bits) {
    return (sizeof(Sum) + sizeof(unsigned)) << slot_bits;
  }

  // The whole block constructs it, with bytes(slot_bits) of dynamic shared memory.
  __device__ HotCache(int slot_bits, Spill spill)
      : sums_(dynamic_shared<Sum>()),
        keys_(reinterpret_cast<unsigned*>(sums_ + (1 << slot_bits))),
        slot_bits_(slot_bits),
        spill_(spill) {
    for (unsigned slot = threadIdx.x; slot < 1U << slot_bits_; slot += blockDim.x) {
      sums_[slot] = 0;
      keys_[slot] = kFree;
    }
    __syncthreads();
  }

  __device__ void add(unsigned key, Sum amount) const {
    // Neighbours stay neighbours, so a small output is cached whole and flushed in full lines.
    const unsigned slot = (key + ((key >> slot_bits_) * 0x9E3779B1U >> 16)) & ((1U << slot_bits_) - 1);
    // Relaxed: a slot's key changes once, from kFree, and the compare-and-swap decides to what.
    unsigned owner = *static_cast<volatile unsigned*>(keys_ + slot);
    if (owner == kFree) owner = atomicCAS(keys_ + slot, kFree, key);
    if (owner == key || owner == kFree) {
      add_in_shared(sums_ + slot, amount);
    } else {
      spill_(key, amount);
    }
  }

  __device__ void flush() const {
    __syncthreads();
    for (unsigned slot = threadIdx.x; slot < 1U << slot_bits_; slot += blockDim.x) {
      if (sums_[slot] != 0) spill_(keys_[slot], sums_[slot]);
    }
  }

 private:
  static constexpr unsigned kFree = 0xFFFFFFFFU;

  Sum* sums_;
  unsigned* keys_;
  int slot_bits_;
  Spill spill_;
};

#ifndef LAB_SLOT_BITS
#define LAB_SLOT_BITS 14
#endif
// More slots catch more keys, and take longer to clear and flush.
template <class Cache>
int hot_cache_slot_bits(std::int64_t items_per_block, std::int64_t keys, const Device& device) {
  constexpr int kMostBits = LAB_SLOT_BITS;
  int bits = 8;
  while (bits < kMostBits && (std::int64_t{1} << bits) < std::min(items_per_block, keys) &&
         Cache::bytes(bits + 1) <= static_cast<std::size_t>(device.shared_bytes)) {
    ++bits;
  }
  return bits;
}

}  // namespace contend::detail
