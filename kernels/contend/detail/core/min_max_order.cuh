// The order in which a minimum and a maximum prefer values, and the atomics that keep the best.
#pragma once

#include <cstdint>
#include <type_traits>

#include "contend/detail/core/operation.cuh"

namespace contend::detail::min_max {

enum class Keep { min, max };

// Maps a value's bits to its rank: an unsigned number that is higher for the value to keep. Every
// NaN has the highest rank, and -0 is less than +0. Rank 0 beats nothing, so it also means no item.
template <class Value, Keep kKeep>
struct Order {
  using Rank = std::conditional_t<sizeof(Value) == 8, unsigned long long, unsigned>;
  using Bits = BitsOf<Value>;

  __host__ __device__ static Rank rank_of(Bits bits) {
    if constexpr (kIsFloat) {
      if ((bits & ~kSign) > kInfinity) return kAll;
      return bits ^ ((bits & kSign) != 0 ? kAll : kSign) ^ kReverse;
    } else {
      return bits ^ (std::is_signed_v<Value> ? kSign : 0) ^ kReverse;
    }
  }

  // The highest rank gives the NaN that apply() never replaces.
  __host__ __device__ static Bits bits_of(Rank rank) {
    rank ^= kReverse;
    if constexpr (kIsFloat) {
      return static_cast<Bits>(rank ^ ((rank & kSign) != 0 ? kSign : kAll));
    } else {
      return rank ^ (std::is_signed_v<Value> ? kSign : 0);
    }
  }

  // A value that every other one beats.
  __host__ __device__ static Bits worst() {
    return kIsFloat ? static_cast<Bits>(kInfinity | (kKeep == Keep::max ? kSign : 0)) : bits_of(0);
  }

  // One integer atomic, for 32 and 64 bits. Floats compare as signed integers do, except that two
  // negative ones compare in reverse. It would replace a NaN of the other sign than bits_of()
  // gives, so rule that out first. Returns the old bits. Relaxed: no other data is published with
  // a cell.
  __device__ static Bits apply(Bits* cell, Rank rank) {
    using Signed = std::conditional_t<sizeof(Value) == 8, long long, int>;
    const Bits bits = bits_of(rank);
    if (kIsFloat && (bits & kSign) != 0) {
      return kKeep == Keep::max ? atomicMin(cell, bits) : atomicMax(cell, bits);
    } else {
      using Word = std::conditional_t<std::is_signed_v<Value>, Signed, Bits>;
      auto* word = reinterpret_cast<Word*>(cell);
      return kKeep == Keep::max ? atomicMax(word, Word(bits)) : atomicMin(word, Word(bits));
    }
  }

 private:
  static constexpr bool kIsFloat = !std::is_integral_v<Value>;
  static constexpr Rank kAll = static_cast<Bits>(~0ULL);
  static constexpr Rank kSign = kAll / 2 + 1;
  static constexpr Rank kReverse = kKeep == Keep::min ? kAll : 0;
  static constexpr int kFractionBits = std::is_same_v<Value, __nv_bfloat16> ? 7
                                       : std::is_same_v<Value, __half>      ? 10
                                       : sizeof(Value) == 4                 ? 23
                                                                            : 52;
  static constexpr Rank kInfinity = kSign - (Rank{1} << kFractionBits);
};

// Order::apply() for where the hardware has no minimum or maximum. `seen` is a value that the cell
// has held, and `rank` beats it. Relaxed, for the same reason.
template <class Order, class Bits, class Rank>
__device__ void apply_by_swapping(Bits* cell, Bits seen, Rank rank) {
  Bits found = atomicCAS(cell, seen, Order::bits_of(rank));
  if (found == seen) return;
  // Lanes with ascending values would otherwise succeed one at a time.
  const unsigned active = __activemask();
  const unsigned peers = lanes_sharing(active, cell);
  rank = total_at_first_peer(active, peers, rank, Highest{});
  if (rank_in(peers) != 0) return;
  // Not a wait: an attempt fails only because another thread improved the cell.
  while (found != seen && rank > Order::rank_of(found)) {
    seen = found;
    found = atomicCAS(cell, seen, Order::bits_of(rank));
  }
}

}  // namespace contend::detail::min_max
