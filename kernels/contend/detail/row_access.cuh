// How the sums of sorted rows read their values and reach the output. A thread handles a piece of a
// row: N neighbouring elements.
#pragma once

#include "contend/detail/add.cuh"
#include "contend/detail/read.cuh"

namespace contend::detail {

template <class Value, int N>
using Sums = Vector<SumOf<Value>, N>;

template <class To, class From>
__device__ To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

// Negative zero, which alone leaves every float as it is.
template <class Sum, int N>
__device__ Vector<Sum, N> empty_sums() {
  Vector<Sum, N> sums;
#pragma unroll
  for (Sum& sum : sums.items) sum = Sum{0} * static_cast<Sum>(-1);
  return sums;
}

template <class Value, int N>
__device__ void accumulate(Sums<Value, N>& sums, const Vector<Value, N>& piece) {
#pragma unroll
  for (int i = 0; i < N; ++i) sums.items[i] += to_sum(piece.items[i]);
}

// With kWhole, every piece is complete and aligned, and is moved by one instruction. The pieces are
// the same either way, so a sum does not depend on alignment.
template <class T, int N, bool kWhole>
struct Rows {
  using Value = std::remove_const_t<T>;
  using Elements = Vector<Value, N>;
  // Plain words while the load is under way, or each 16-bit element would take a register.
  using Piece = std::conditional_t<N == 1, Elements, Vector<unsigned, 4>>;

  T* data;
  std::int64_t stride;
  unsigned width;

  __device__ T* address(unsigned row, unsigned piece) const {
    return data + row * stride + piece * N;
  }

  __device__ Piece load(unsigned row, unsigned piece) const {
    const Value* from = address(row, piece);
    if constexpr (N == 1) {
      return {*from};
    } else if constexpr (kWhole) {
      const auto* words = reinterpret_cast<const unsigned*>(from);
      return std::is_const_v<T> ? load_once<4>(words) : *reinterpret_cast<const Piece*>(words);
    } else {
      Elements loaded{};
#pragma unroll
      for (unsigned i = 0; i < N; ++i) {
        if (piece * N + i < width) loaded.items[i] = from[i];
      }
      return same_bits<Piece>(loaded);
    }
  }

  __device__ static Elements elements(const Piece& piece) { return same_bits<Elements>(piece); }

  // `before` is what load() gave. No other thread touches this piece, so it needs no atomic.
  __device__ void add(unsigned row, unsigned piece, Piece before, Sums<Value, N> sums) const {
    accumulate(sums, elements(before));
    Elements after;
#pragma unroll
    for (unsigned i = 0; i < N; ++i) {
      after.items[i] = from_sum<Value>(sums.items[i]);
      if (!kWhole && piece * N + i < width) address(row, piece)[i] = after.items[i];
    }
    if constexpr (kWhole) *reinterpret_cast<Piece*>(address(row, piece)) = same_bits<Piece>(after);
  }
};

// Single values of up to four bytes go through the sort in place of their index.
template <class Value>
struct CarriedValues {
  using Piece = Vector<Value, 1>;
  using Bits = std::conditional_t<sizeof(Value) == 2, std::uint16_t, unsigned>;

  const Value* data;

  __device__ unsigned operator()(unsigned i) const { return same_bits<Bits>(data[i]); }
  __device__ Piece load(unsigned bits, unsigned) const {
    return same_bits<Piece>(static_cast<Bits>(bits));
  }
  __device__ static Piece elements(const Piece& piece) { return piece; }
};

// An output of single cells, which other calls may be adding to as well.
template <class Value>
struct SharedCells {
  struct Piece {};

  Value* data;

  __device__ Piece load(unsigned, unsigned) const { return {}; }

  __device__ void add(unsigned cell, unsigned, Piece, Sums<Value, 1> sum) const {
    if constexpr (kIsHalf<Value>) {
      add_rounding_once(data + cell, sum.items[0]);
    } else {
      atomic_add(data + cell, sum.items[0]);
    }
  }
};

}  // namespace contend::detail
