// The source of a reduction of rows. A thread handles a piece of a row: N neighbouring elements.
#pragma once

#include "contend/detail/add.cuh"
#include "contend/detail/core/source.cuh"

namespace contend::detail {

// An item's key, and the row of the values that it has.
struct alignas(8) Entry {
  unsigned key;
  unsigned index;
};

constexpr unsigned kNoKey = 0xFFFFFFFFU;

// For a source whose values are indices.
template <class Source>
__device__ Entry entry_of(const Source& source, const typename Source::Item& item) {
  const unsigned bin = source.bin_of(item.key);
  return {bin < source.bin_of.bins ? bin : kNoKey, source.value_of(item.value)};
}

// 0, 1, 2 and so on, for items that each have their own row.
struct OwnIndices {
  using value_type = unsigned;
  __device__ unsigned operator[](std::int64_t i) const { return static_cast<unsigned>(i); }
};

template <class T>
constexpr bool kIsAbsent = std::is_same_v<T, Absent>;

template <class Op, class T, int N>
__device__ Vector<T, N> neutral_piece() {
  Vector<T, N> piece;
#pragma unroll
  for (T& item : piece.items) item = Op::template neutral<T>();
  return piece;
}

template <class Op, class T, int N>
__device__ void accumulate(Vector<T, N>& totals, const Vector<T, N>& piece) {
#pragma unroll
  for (int i = 0; i < N; ++i) totals.items[i] = Op{}(totals.items[i], piece.items[i]);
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
  static constexpr int kWords = N == 1 ? 1 : sizeof(Elements) / sizeof(unsigned);
  using Piece = std::conditional_t<N == 1, Elements, Vector<unsigned, kWords>>;

  T* data;
  std::int64_t stride;
  unsigned width;

  __device__ std::size_t offset(unsigned row, unsigned piece) const {
    return row * stride + piece * N;
  }
  __device__ T* address(unsigned row, unsigned piece) const { return data + offset(row, piece); }

  __device__ bool has(unsigned piece, unsigned element) const {
    return kUnit == N || piece * N + element < width;
  }

  template <bool kIsReadOnce = false>
  __device__ Piece load(unsigned row, unsigned piece) const {
    const Value* from = address(row, piece);
    if constexpr (N == 1) {
      return kIsReadOnce ? load_once<1>(from) : Piece{*from};
    } else if constexpr (kUnit == N) {
      const auto* words = reinterpret_cast<const unsigned*>(from);
      return kIsReadOnce ? load_once<kWords>(words) : *reinterpret_cast<const Piece*>(words);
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
};

// Engines read values through a reader. `load(entry's index, entry's position, piece)` starts the
// loads, and `partials()` takes what that returned. `Matrix` is a Rows.
template <class Sink, class Matrix>
struct RowReader {
  using Partial = typename Sink::Partial;
  using Partials = Vector<Partial, Matrix::kElements>;
  using Loaded = typename Matrix::Piece;

  Matrix rows;

  __device__ Loaded load(unsigned row, unsigned, unsigned piece) const {
    return rows.template load<true>(row, piece);
  }

  __device__ static Partials partials(const Loaded& loaded) {
    const auto elements = same_bits<typename Matrix::Elements>(loaded);
    Partials piece;
#pragma unroll
    for (int i = 0; i < Matrix::kElements; ++i)
      piece.items[i] = Sink::partial_of(elements.items[i]);
    return piece;
  }
};

// For gathered or weighted rows. An index of `count` or more stands for a row that adds nothing.
template <class Sink, class Matrix>
struct IndirectRowReader {
  using Direct = RowReader<Sink, Matrix>;
  using Partial = typename Sink::Partial;

  struct Loaded {
    typename Direct::Loaded piece;
    Partial weight;
  };

  Matrix rows;
  unsigned count;
  const Partial* weights;  // by the entry's position; null if all are 1

  __device__ Loaded load(unsigned row, unsigned position, unsigned piece) const {
    if (row >= count) return {{}, Sink::Op::template neutral<Partial>()};
    return {rows.load(row, piece), weights != nullptr ? weights[position] : 1};
  }

  // The products are rounded, so that no compiler fuses them with the sum for some alignments only.
  __device__ static typename Direct::Partials partials(const Loaded& loaded) {
    auto piece = Direct::partials(loaded.piece);
#pragma unroll
    for (Partial& item : piece.items) {
      if constexpr (std::is_same_v<Partial, float>) {
        item = __fmul_rn(item, loaded.weight);
      } else if constexpr (std::is_same_v<Partial, double>) {
        item = __dmul_rn(item, loaded.weight);
      } else {
        item *= loaded.weight;
      }
    }
    return piece;
  }
};

template <class Reader>
constexpr bool kIsIndirect = false;
template <class Sink, class Matrix>
constexpr bool kIsIndirect<IndirectRowReader<Sink, Matrix>> = true;

// A caller's weight, as a partial result.
template <class Partial, class Weights>
__device__ Partial weight_at(const Weights& weights, unsigned i) {
  using Weight = ItemOf<Weights>;
  static_assert(std::is_integral_v<Weight> || !std::is_integral_v<Partial>,
                "rows of integers take integer weights");
  const Weight weight = weights[i];
  if constexpr (kIsHalf<Weight>) {
    return to_sum(weight);
  } else {
    return static_cast<Partial>(weight);
  }
}

// A source of a row_input's keys, with the index of each one's row for a value.
template <class Keys, class Input>
auto indexed_source(const Keys& keys, unsigned bins, const Input& input, std::int64_t n) {
  if constexpr (kIsAbsent<decltype(input.indices)>) {
    return source_of(keys, KeyIsBin{bins}, OwnIndices{}, n);
  } else {
    return source_of(keys, KeyIsBin{bins}, input.indices, n,
                     KeyIsBin{static_cast<unsigned>(input.rows)});
  }
}

}  // namespace contend::detail
