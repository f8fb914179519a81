// How the sums of sorted rows read their values. A thread handles a piece of a row: N neighbouring
// elements.
#pragma once

#include "contend/detail/add.cuh"
#include "contend/detail/read.cuh"

namespace contend::detail {

template <class Value, int N>
using Sums = Vector<SumOf<Value>, N>;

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

// A piece is moved in aligned units of kUnit elements: all N at once, a pair of 16-bit floats, or
// one. The width is a multiple of the unit. The pieces are the same in each case, so a sum does not
// depend on alignment.
template <class T, int N, int kUnit>
struct Rows {
  static constexpr int kElements = N;
  static constexpr int kUnitElements = kUnit;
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

  __device__ bool has(unsigned piece, unsigned element) const {
    return kUnit == N || piece * N + element < width;
  }

  __device__ Piece load(unsigned row, unsigned piece) const {
    const Value* from = address(row, piece);
    if constexpr (N == 1) {
      return {*from};
    } else if constexpr (kUnit == N) {
      const auto* words = reinterpret_cast<const unsigned*>(from);
      return std::is_const_v<T> ? load_once<4>(words) : *reinterpret_cast<const Piece*>(words);
    } else {
      using Unit = std::conditional_t<kUnit == 1, Value, unsigned>;
      Vector<Unit, N / kUnit> loaded{};
#pragma unroll
      for (int i = 0; i < N / kUnit; ++i) {
        if (has(piece, i * kUnit)) loaded.items[i] = reinterpret_cast<const Unit*>(from)[i];
      }
      return same_bits<Piece>(loaded);
    }
  }

  __device__ static Elements elements(const Piece& piece) { return same_bits<Elements>(piece); }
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

}  // namespace contend::detail
