// Scatter-add by sorting: sort the keys with their indices, then read the rows in that order and
// sum each run of equal keys in registers. Every row is read once, and every output row is updated
// once, whatever the distribution. The order of the adds follows from the input and the number of
// SMs alone.
//
// Each block takes an equal range of the sorted rows, and each of its threads one piece of the rows
// in a slice of that range. A run that crosses slices is put together in shared memory. A range's
// first and last runs may go on in other blocks, so they are left to a second launch, in which one
// range holds them all.
#pragma once

#include "contend/detail/core/row_sink.cuh"
#include "contend/detail/engines/key_sort.cuh"
#include "contend/detail/rounding.cuh"

namespace contend::detail {

constexpr int kSumThreads = 256;
constexpr int kSumBlocksPerSm = 3;
constexpr int kRowsInFlight = 3;
// An output that need not be read leaves registers for more.
constexpr int kRowsInFlightIfUnread = 5;

// How a launch's blocks and threads share the rows.
struct Tiling {
  Tiling(std::int64_t pieces_per_row, std::int64_t most_columns)
      : pieces(static_cast<unsigned>(pieces_per_row)),
        tiles(static_cast<unsigned>(ceil_div(pieces, most_columns))),
        columns(static_cast<unsigned>(ceil_div(pieces, tiles))),
        slices(kSumThreads / columns) {}

  Grid grid() const {
    return {std::int64_t{ranges} * tiles, static_cast<int>(slices * columns), 0, Start::early};
  }

  unsigned pieces;   // of a row
  unsigned tiles;    // blocks side by side
  unsigned columns;  // pieces per block
  unsigned slices;   // per block
  unsigned ranges = 1;
};

// The sums of each range's first and last run, in order. They are keys and rows again.
template <class Sum, int N>
struct OpenRuns {
  using Piece = Vector<Sum, N>;

  unsigned* keys;
  Piece* sums;
  unsigned size;
  unsigned pieces;
  const SortOutcome* outcome;

  __device__ OpenRuns read() const { return outcome->size == 0 ? OpenRuns{} : *this; }
  __device__ Entry operator[](unsigned i) const { return {i < size ? keys[i] : kNoKey, i}; }
  __device__ Piece load(unsigned i, unsigned piece) const {
    return sums[std::size_t{i} * pieces + piece];
  }
  __device__ static Piece elements(const Piece& piece) { return piece; }
  __device__ void put(unsigned i, unsigned piece, unsigned key, const Piece& sum) const {
    if (piece == 0) keys[i] = key;
    sums[std::size_t{i} * pieces + piece] = sum;
  }
};

// Adds the runs that end in [begin, end) to the output, except the first, whose sum goes to `head`.
// Returns the sum of what follows them.
template <class Sum, int N, class Entries, class Values, class Output>
__device__ Vector<Sum, N> sum_slice(const Entries& entries, unsigned begin, unsigned end,
                                    unsigned piece, const Values& values, const Output& output,
                                    Vector<Sum, N>& head) {
  constexpr unsigned kRows = N > 1 && !Output::kReads ? kRowsInFlightIfUnread : kRowsInFlight;
  Vector<Sum, N> sums = empty_sums<Sum, N>();
  Entry now[kRows + 1];  // the one more tells whether the last ends a run
#pragma unroll
  for (unsigned row = 0; row <= kRows; ++row) now[row] = entries[begin + row];
  const unsigned first_key = now[0].key;

  for (unsigned i = begin; i < end; i += kRows) {
    // All loads first, the output's too, so that their latencies overlap.
    typename Values::Piece loaded[kRows]{};
    typename Output::Piece before[kRows]{};
    const auto ends_run = [&](unsigned row) { return now[row].key != now[row + 1].key; };
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) {
      if (i + row >= end) break;
      loaded[row] = values.load(now[row].index, piece);
      if (ends_run(row) && now[row].key != first_key)
        before[row] = output.load(now[row].key, piece);
    }
    Entry next[kRows];
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) next[row] = entries[i + kRows + 1 + row];
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) {
      if (i + row >= end) break;
      accumulate(sums, Values::elements(loaded[row]));
      if (!ends_run(row)) continue;
      if (now[row].key == first_key) {
        head = sums;
      } else {
        output.add(now[row].key, piece, before[row], sums);
      }
      sums = empty_sums<Sum, N>();
    }
    now[0] = now[kRows];
#pragma unroll
    for (unsigned row = 0; row < kRows; ++row) now[row + 1] = next[row];
  }
  return sums;
}

// With `open.size` 0 there is one range, and no run stays open.
template <class Sum, int N, class Keys, class Values, class Output>
CONTEND_HIDDEN __global__ void __launch_bounds__(kSumThreads, kSumBlocksPerSm)
    sum_runs(Keys keys, Values values, Output output, OpenRuns<Sum, N> open, Tiling tiling) {
  __shared__ Vector<Sum, N> heads[kSumThreads];
  __shared__ Vector<Sum, N> tails[kSumThreads];
  __shared__ unsigned tail_keys[kSumThreads];
  release_next_kernel();
  wait_for_previous_kernel();
  const auto entries = keys.read();
  if (entries.size == 0) return;
  const unsigned range = blockIdx.x / tiling.tiles;
  const unsigned slice = threadIdx.x / tiling.columns;
  const unsigned piece = blockIdx.x % tiling.tiles * tiling.columns + threadIdx.x % tiling.columns;
  const unsigned length = entries.size / (tiling.ranges * tiling.slices);
  const unsigned longer = entries.size % (tiling.ranges * tiling.slices);
  const auto start_of = [&](unsigned slice_in_range) {
    const unsigned earlier = range * tiling.slices + slice_in_range;
    return earlier * length + min(earlier, longer);
  };

  // A slice's tail belongs to the key that the next slice begins with, and may be empty.
  const unsigned range_key = entries[start_of(0)].key;
  const unsigned head_key = entries[start_of(slice)].key;
  const unsigned tail_key = entries[start_of(slice + 1)].key;
  const bool has_piece = piece < tiling.pieces;
  Vector<Sum, N> tail = sum_slice(entries, start_of(slice), has_piece ? start_of(slice + 1) : 0,
                                  piece, values, output, heads[threadIdx.x]);

  // A scan, after which a tail also holds the earlier tails of its key.
  tails[threadIdx.x] = tail;
  tail_keys[threadIdx.x] = tail_key;
  __syncthreads();
  for (unsigned step = tiling.columns; step < blockDim.x; step *= 2) {
    if (threadIdx.x >= step && tail_keys[threadIdx.x - step] == tail_key) {
      accumulate(tail, tails[threadIdx.x - step]);
    }
    __syncthreads();
    tails[threadIdx.x] = tail;
    __syncthreads();
  }
  if (!has_piece) return;

  if (head_key != tail_key) {
    Vector<Sum, N> head = heads[threadIdx.x];
    if (slice > 0) accumulate(head, tails[threadIdx.x - tiling.columns]);
    if (open.size > 0 && head_key == range_key) {
      open.put(2 * range, piece, head_key, head);
    } else {
      output.add(head_key, piece, output.load(head_key, piece), head);
    }
  }
  if (open.size > 0 && slice == tiling.slices - 1) {
    if (tail_key == range_key) open.put(2 * range, piece, tail_key, empty_sums<Sum, N>());
    open.put(2 * range + 1, piece, tail_key, tail);
  }
}

// One sort, and the two launches that sum after it.
template <class Sum, int N>
class SortedSums {
 public:
  // For 1 to KeySort::kMostKeys rows. Fewer rows never need more storage.
  SortedSums(std::int64_t n, std::int64_t width, std::int64_t bins, const Device& device,
             Storage& storage)
      : sort_(n, bins, device), tiling_(ceil_div(width, N), kWarp) {
    const std::int64_t blocks = kSumBlocksPerSm * device.sm_count;
    tiling_.ranges = static_cast<unsigned>(std::clamp<std::int64_t>(
        blocks / tiling_.tiles, 1, ceil_div(n, tiling_.slices * kLeastSliceRows)));
    sort_.place_in(storage);
    open_.size = tiling_.ranges > 1 ? 2 * tiling_.ranges : 0;
    open_.pieces = tiling_.pieces;
    open_.outcome = sort_.outcome();
    open_.keys = storage.take<unsigned>(open_.size);
    open_.sums = storage.take<Vector<Sum, N>>(std::int64_t{open_.size} * open_.pieces);
  }

  template <class Key, class Values, class Output, class IndexOf = OwnIndex>
  CONTEND_HIDDEN cudaError_t run(const Key* keys, Values values, Output output, cudaStream_t stream,
                                 const bool* needless = nullptr, IndexOf index_of = {}) const {
    using Open = OpenRuns<Sum, N>;
    SortedKeys<Key, IndexOf> sorted;
    CONTEND_TRY(sort_.run(keys, sorted, stream, needless, index_of));
    CONTEND_TRY(launch(sum_runs<Sum, N, decltype(sorted), Values, Output>, tiling_.grid(), stream,
                       sorted, values, output, open_, tiling_));
    if (open_.size == 0) return cudaSuccess;
    // Narrow blocks have many slices, so that each is short.
    const Tiling last(tiling_.pieces, ceil_div(kSumThreads * kLeastSliceRows, open_.size));
    return launch(sum_runs<Sum, N, Open, Open, Output>, last.grid(), stream, open_, open_, output,
                  Open{}, last);
  }

 private:
  static constexpr std::int64_t kLeastSliceRows = kRowsInFlight;

  KeySort sort_;
  Tiling tiling_;
  OpenRuns<Sum, N> open_{};
};

// Calls `add(plan, first)` for each batch of as many rows as one sort takes. Each takes its
// arrays from what is left of `rest`. With `temp` null it only sets `temp_bytes`.
template <class Sum, int N, class Add>
CONTEND_HIDDEN cudaError_t in_sorted_batches(void* temp, std::size_t& temp_bytes, Storage rest,
                                             std::int64_t n, std::int64_t width, std::int64_t bins,
                                             const Device& device, Add add) {
  for (std::int64_t first = 0; first < n; first += KeySort::kMostKeys) {
    Storage storage = rest;
    const std::int64_t rows = std::min(n - first, KeySort::kMostKeys);
    const SortedSums<Sum, N> plan(rows, width, bins, device, storage);
    if (temp == nullptr) {
      temp_bytes = storage.bytes();
      break;
    }
    if (temp_bytes < storage.bytes()) return cudaErrorInvalidValue;
    CONTEND_TRY(add(plan, first));
  }
  return cudaSuccess;
}

}  // namespace contend::detail
