// The sinks of a reduction of rows. Each takes a piece of N elements: `load()` reads what it needs
// of the output, so that an engine can overlap that with other loads, and `update()` gets the
// result. Other calls may use the same output, so every update is atomic.
#pragma once

#include "contend/detail/core/row_source.cuh"
#include "contend/detail/core/sink.cuh"
#include "contend/detail/vector_add.cuh"

namespace contend::detail {

// What a sink of rows takes from `Cells`, the sink of one cell.
template <class Cells>
struct RowSinkOf {
  using Op = typename Cells::Op;
  using Partial = typename Cells::Partial;

  template <class Value>
  __device__ static Partial partial_of(Value value) {
    return Cells::partial_of(value);
  }
};

struct Unread {};

template <class Value, int N>
using Sums = Vector<SumOf<Value>, N>;

// Adds to rows of 32- or 64-bit values. `Target` is a Rows.
template <class Target, bool kKeepsSubnormals>
struct WordRowSink : RowSinkOf<AddTo<typename Target::Value>> {
  static constexpr bool kReads = kKeepsSubnormals;
  static constexpr int N = Target::kElements;
  using Value = typename Target::Value;
  using Before = std::conditional_t<kReads, typename Target::Piece, Unread>;

  Target rows;

  __device__ Before load([[maybe_unused]] unsigned row, [[maybe_unused]] unsigned piece) const {
    if constexpr (kReads) {
      return rows.load(row, piece);
    } else {
      return {};
    }
  }

  __device__ void update(unsigned row, unsigned piece, [[maybe_unused]] Before before,
                         Sums<Value, N> sums) const {
    Value* to = rows.address(row, piece);
    if constexpr (kKeepsSubnormals) {
      if (may_be_flushed(before, sums)) {
#pragma unroll
        for (int i = 0; i < N; ++i) {
          if (rows.has(piece, i)) add_rounding_once(to + i, sums.items[i]);
        }
        return;
      }
    }
    if constexpr (Target::kUnitElements == N) {
      add_aligned<kItemsPerLoad<Value>, N>(to, sums.items);
    } else {
#pragma unroll
      for (int i = 0; i < N; ++i) {
        if (rows.has(piece, i)) atomic_add(to + i, sums.items[i]);
      }
    }
  }

 private:
  // Floats that are each 0 or at least 2^-100 have no subnormal sum.
  __device__ static bool may_be_flushed(const Before& before, const Sums<Value, N>& sums) {
    constexpr unsigned kTiny = (127 - 100) << 23;
    // With no sign, and with 0 as the largest.
    const auto size = [](unsigned bits) { return 2 * bits - 1; };
    unsigned least = ~0U;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      least = min(least, min(size(before.items[i]), size(__float_as_uint(sums.items[i]))));
    }
    return least < size(kTiny);
  }
};

// Adds to rows of 16-bit floats. An atomic takes an amount that is already rounded, so adding a sum
// would round it twice. Instead this works out what the cell should become, and adds the
// difference. That gives exactly the right value, and loses nothing that others add meanwhile.
template <class Target>
struct HalfRowSink : RowSinkOf<AddTo<typename Target::Value>> {
  static constexpr bool kReads = true;
  static constexpr int N = Target::kElements;
  using Value = typename Target::Value;
  using Piece = typename Target::Piece;
  using Before = Piece;

  Target rows;
  unsigned last_row;

  __device__ Piece load(unsigned row, unsigned piece) const { return rows.load(row, piece); }

  __device__ void update(unsigned row, unsigned piece, Piece before, Sums<Value, N> sums) const {
    Piece difference;
    Piece rest;  // what rounding left out of the difference
    unsigned any_rest = 0;
#pragma unroll
    for (int i = 0; i < kPairs; ++i) {
      const float2 cells = Pairs::unpack(before.items[i]);
      const unsigned after =
          Pairs::pack(sums.items[2 * i] + cells.x, sums.items[2 * i + 1] + cells.y);
      difference.items[i] = Pairs::subtract(after, before.items[i]);
      rest.items[i] = Pairs::subtract(after, Pairs::add(before.items[i], difference.items[i]));
      any_rest |= rest.items[i];
    }
    if ((any_rest & ~Pairs::kSigns) == 0) return send(row, piece, difference);

    unsigned not_finite = 0;
#pragma unroll
    for (const unsigned pair : rest.items) not_finite |= Pairs::not_finite(pair);
    if (not_finite != 0) return add_by_swapping(rows.address(row, piece), count_in(piece), sums);
    send(row, piece, difference);
    send(row, piece, rest);
  }

 private:
  using Pairs = HalfPairs<Value>;
  static constexpr int kPairs = N / 2;

  __device__ int count_in(unsigned piece) const { return min(rows.width - piece * N, unsigned{N}); }

  __device__ static void add_by_swapping(Value* to, int count, Sums<Value, N> sums) {
#pragma unroll 1
    for (int i = 0; i < count; ++i) {
      add_rounding_once(to + i, sums.items[0]);
#pragma unroll
      for (int next = 1; next < N; ++next) sums.items[next - 1] = sums.items[next];
    }
  }

  __device__ void send(unsigned row, unsigned piece, const Piece& amounts) const {
    Value* to = rows.address(row, piece);
    if constexpr (Target::kUnitElements == N) {
      Pairs::atomic_add(to, amounts);
    } else if constexpr (Target::kUnitElements == 2) {
#pragma unroll
      for (int i = 0; i < kPairs; ++i) {
        if (rows.has(piece, 2 * i)) Pairs::atomic_add(to + 2 * i, amounts.items[i]);
      }
    } else {
      send_unaligned(row, piece, amounts);
    }
  }

  // Only an aligned pair has an atomic of its own. Where the other half of one is another cell of
  // the output, it gets -0, which changes no number. Where it lies outside, it may not be a number,
  // so the own half is updated by compare-and-swap.
  __device__ void send_unaligned(unsigned row, unsigned piece, const Piece& amounts) const {
    Value* to = rows.address(row, piece);
    const int count = count_in(piece);
    const int odd = misalignment<2>(to);
    const bool has_gaps = rows.stride != rows.width;
    const bool first_is_alone = odd != 0 && piece == 0 && (has_gaps || row == 0);
    const bool last_is_alone =
        (count + odd) % 2 != 0 && !rows.has(piece, N) && (has_gaps || row == last_row);
    unsigned last = 0;
#pragma unroll
    for (int i = 0; i <= kPairs; ++i) {
      unsigned pair = __funnelshift_l(i > 0 ? amounts.items[i - 1] : Pairs::kSigns,
                                      i < kPairs ? amounts.items[i] : Pairs::kSigns, 16 * odd);
      const int low = 2 * i - odd;
      const bool is_last = low + 1 == count;
      if (is_last) last = pair = (pair & 0xFFFFU) | 0x80000000U;
      if (low < count && !(i == 0 && first_is_alone) && !(is_last && last_is_alone)) {
        Pairs::atomic_add(to + low, pair);
      }
    }
    if (first_is_alone) add_rounding_once(to, Pairs::unpack(amounts.items[0]).x);
    if (last_is_alone) add_rounding_once(to + count - 1, Pairs::unpack(last).x);
  }
};

// Keeps the least or the greatest of each element. `Cells` is a KeepIn.
template <class Target, class Cells>
struct BestRowSink : RowSinkOf<Cells> {
  static constexpr bool kReads = true;
  static constexpr int N = Target::kElements;
  using Before = typename Target::Piece;

  Target rows;
  Cells cells;

  __device__ Before load(unsigned row, unsigned piece) const {
    if constexpr (N == 1) {
      return same_bits<Before>(cells.look_at(rows.offset(row, piece)));
    } else {
      return rows.load(row, piece);
    }
  }

  __device__ void update(unsigned row, unsigned piece, Before before,
                         Vector<typename Cells::Partial, N> ranks) const {
    const auto seen = same_bits<Vector<typename Cells::Bits, N>>(before);
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (rows.has(piece, i))
        cells.improve(rows.offset(row, piece) + i, seen.items[i], ranks.items[i]);
    }
  }
};

// Single cells, as rows of one element.
template <class Cells>
struct CellRowSink : RowSinkOf<Cells> {
  static constexpr bool kReads = false;
  static constexpr int N = 1;
  using Before = Unread;

  Cells cells;

  __device__ Before load(unsigned, unsigned) const { return {}; }
  __device__ void update(unsigned cell, unsigned, Before,
                         Vector<typename Cells::Partial, 1> total) const {
    cells(cell, total.items[0]);
  }
};

// For rows of the cells of `cells`. With kKeepsSubnormals, no float is flushed to zero.
template <int N, int kUnit, bool kKeepsSubnormals, class Cells>
auto row_sink(Cells cells, std::int64_t stride, std::int64_t width,
              [[maybe_unused]] std::int64_t count) {
  using Cell = typename Cells::Cell;
  using Target = Rows<Cell, N, kUnit>;
  const Target rows{cells.cells, stride, static_cast<unsigned>(width)};
  if constexpr (std::is_same_v<typename Cells::Op, Highest>) {
    return BestRowSink<Target, Cells>{{}, rows, cells};
  } else if constexpr (kIsHalf<Cell>) {
    return HalfRowSink<Target>{{}, rows, static_cast<unsigned>(count - 1)};
  } else {
    // Wider pieces are the sums of a mean of 16-bit floats.
    constexpr bool kCanFlush = std::is_same_v<Cell, float> && N == kItemsPerLoad<float>;
    return WordRowSink<Target, (kKeepsSubnormals && kCanFlush)>{{}, rows};
  }
}

}  // namespace contend::detail
