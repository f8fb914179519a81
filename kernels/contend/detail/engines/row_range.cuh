// A block reduces a range of entries in which equal keys are together. Each thread takes one piece
// of the rows in a share of that range, and combines each run in registers. A run that crosses
// shares is put together in shared memory.
#pragma once

#include "contend/detail/core/row_source.cuh"
#include "contend/detail/rounding.cuh"

namespace contend::detail {

constexpr int kRangeThreads = 256;

// A block works on one strip of the rows' pieces.
struct Strips {
  // If there are several, their columns are a multiple of `unit`, as `most_columns` is.
  Strips(std::int64_t pieces_per_row, std::int64_t most_columns, int unit = 1)
      : pieces(static_cast<unsigned>(pieces_per_row)),
        count(static_cast<unsigned>(ceil_div(pieces, most_columns))),
        columns(static_cast<unsigned>(count > 1 ? ceil_div(pieces, count * unit) * unit : pieces)),
        shares(kRangeThreads / columns) {}

  unsigned pieces;  // of a row
  unsigned count;
  unsigned columns;  // pieces per strip
  unsigned shares;   // per block
};

template <class Sink>
using PartialsOf = Vector<typename Sink::Partial, Sink::N>;

// In shared memory.
template <class Sink>
struct RangeTotals {
  PartialsOf<Sink> heads[kRangeThreads];
  PartialsOf<Sink> tails[kRangeThreads];
  unsigned tail_keys[kRangeThreads];
};

// Sends the runs that end in [begin, end) to the sink, except one of `first_key`, whose total goes
// to `head`. Returns the total of what follows them.
template <unsigned kRows, class Entries, class Reader, class Sink>
__device__ PartialsOf<Sink> reduce_share(const Entries& entries, unsigned begin, unsigned end,
                                         unsigned piece, const Reader& reader, const Sink& sink,
                                         unsigned first_key, PartialsOf<Sink>& head) {
  using Op = typename Sink::Op;
  const auto neutral = neutral_piece<Op, typename Sink::Partial, Sink::N>();
  auto totals = neutral;
  Entry now[kRows + 1];  // the one more tells whether the last ends a run
#pragma unroll
  for (unsigned row = 0; row <= kRows; ++row) now[row] = entries[begin + row];

  for (unsigned i = begin; i < end; i += kRows) {
    // All loads first, the output's too, so that their latencies overlap.
    typename Reader::Loaded loaded[kRows]{};
    typename Sink::Before before[kRows]{};
    const auto ends_run = [&](unsigned row) { return now[row].key != now[row + 1].key; };
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) {
      if (i + row >= end) break;
      loaded[row] = reader.load(now[row].index, i + row, piece);
      if (ends_run(row) && now[row].key != first_key) before[row] = sink.load(now[row].key, piece);
    }
    Entry next[kRows];
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) next[row] = entries[i + kRows + 1 + row];
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) {
      if (i + row >= end) break;
      accumulate<Op>(totals, reader.partials(loaded[row]));
      if (!ends_run(row)) continue;
      if (now[row].key == first_key) {
        head = totals;
      } else {
        sink.update(now[row].key, piece, before[row], totals);
      }
      totals = neutral;
    }
    now[0] = now[kRows];
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) now[row + 1] = next[row];
  }
  return totals;
}

// The whole block calls it, for one of `ranges` equal ranges of the entries. It offers the range's
// first and last run to `keep_open(is_last, key, piece, total)`, which returns whether it took it.
// A last run that ends with the entries is empty, and has kNoKey. Each thread has kRows loads
// in flight. With `are_apart`, a key may come in several runs, or be kNoKey. Then each share sends
// all its runs to the sink itself.
template <unsigned kRows, class Entries, class Reader, class Sink, class KeepOpen>
__device__ void reduce_range(const Entries& entries, const Reader& reader, const Sink& sink,
                             RangeTotals<Sink>& shared, const Strips& strips, unsigned strip,
                             unsigned range, unsigned ranges, KeepOpen keep_open,
                             bool are_apart = false) {
  using Op = typename Sink::Op;
  const unsigned share = threadIdx.x / strips.columns;
  const unsigned piece = strip * strips.columns + threadIdx.x % strips.columns;
  const unsigned length = entries.size / (ranges * strips.shares);
  const unsigned longer = entries.size % (ranges * strips.shares);
  const auto start_of = [&](unsigned share_in_range) {
    const unsigned earlier = range * strips.shares + share_in_range;
    return earlier * length + min(earlier, longer);
  };

  // A share's tail belongs to the key that the next share begins with, and may be empty.
  const unsigned range_key = entries[start_of(0)].key;
  const unsigned head_key = entries[start_of(share)].key;
  const unsigned tail_key = entries[start_of(share + 1)].key;
  const bool has_piece = piece < strips.pieces && share < strips.shares;
  auto tail =
      reduce_share<kRows>(entries, start_of(share), has_piece ? start_of(share + 1) : 0, piece,
                          reader, sink, are_apart ? kNoKey : head_key, shared.heads[threadIdx.x]);
  if (are_apart) {
    if (has_piece && tail_key != kNoKey)
      sink.update(tail_key, piece, sink.load(tail_key, piece), tail);
    return;
  }

  // A scan, after which a tail also holds the earlier tails of its key.
  shared.tails[threadIdx.x] = tail;
  shared.tail_keys[threadIdx.x] = tail_key;
  __syncthreads();
  for (unsigned step = strips.columns; step < blockDim.x; step *= 2) {
    if (threadIdx.x >= step && shared.tail_keys[threadIdx.x - step] == tail_key)
      accumulate<Op>(tail, shared.tails[threadIdx.x - step]);
    __syncthreads();
    shared.tails[threadIdx.x] = tail;
    __syncthreads();
  }
  if (!has_piece) return;

  if (head_key != tail_key) {
    auto head = shared.heads[threadIdx.x];
    if (share > 0) accumulate<Op>(head, shared.tails[threadIdx.x - strips.columns]);
    if (head_key != range_key || !keep_open(false, head_key, piece, head))
      sink.update(head_key, piece, sink.load(head_key, piece), head);
  }
  if (share == strips.shares - 1) {
    if (tail_key == range_key)
      keep_open(false, tail_key, piece, neutral_piece<Op, typename Sink::Partial, Sink::N>());
    keep_open(true, tail_key, piece, tail);
  }
}

}  // namespace contend::detail
