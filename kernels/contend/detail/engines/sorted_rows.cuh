// Reduces by sorting: sort the keys with their indices, then read the rows in that order and
// combine each run of equal keys in registers. Every row is read once, and every output row is
// updated once, whatever the distribution. The order of the adds follows from the input and the GPU
// model alone.
//
// Each block takes an equal range of the sorted rows. A range's first and last runs may go on in
// other blocks, so they are left to a second launch, in which one range holds them all.
#pragma once

#include "contend/detail/engines/key_sort.cuh"
#include "contend/detail/engines/row_range.cuh"

namespace contend::detail {

constexpr int kRangeBlocksPerSm = 3;

// The totals of each range's first and last run, in order. They are entries and rows again.
template <class Partial, int N>
struct OpenRuns {
  using Loaded = Vector<Partial, N>;

  unsigned* keys;
  Loaded* totals;
  unsigned size;
  unsigned pieces;
  const SortOutcome* outcome;

  __device__ OpenRuns read() const { return outcome->size == 0 ? OpenRuns{} : *this; }
  __device__ Entry operator[](unsigned i) const { return {i < size ? keys[i] : kNoKey, i}; }
  __device__ Loaded load(unsigned i, unsigned, unsigned piece) const {
    return totals[std::size_t{i} * pieces + piece];
  }
  __device__ static Loaded partials(const Loaded& piece) { return piece; }
  __device__ void put(unsigned i, unsigned piece, unsigned key, const Loaded& total) const {
    if (piece == 0) keys[i] = key;
    totals[std::size_t{i} * pieces + piece] = total;
  }
};

template <class Reader>
constexpr bool kGathersVectors = false;
template <class Sink, class Value, int N>
constexpr bool kGathersVectors<IndirectRowReader<Sink, Rows<Value, N, N>>> = true;

// With `open.size` 0 there is one range, and no run stays open. With `strip_by_strip`, the ranges
// of one strip fill the GPU, so that only its columns of the values need to be in the L2 cache.
template <class Keys, class Reader, class Sink, class Open>
CONTEND_HIDDEN __global__ void __launch_bounds__(kRangeThreads, kRangeBlocksPerSm)
    reduce_ranges(Keys keys, Reader reader, Sink sink, Open open, Strips strips, unsigned ranges,
                  bool strip_by_strip) {
  __shared__ RangeTotals<Sink> totals;
  release_next_kernel();
  wait_for_previous_kernel();
  const auto entries = keys.read();
  if (entries.size == 0) return;
  const unsigned range = strip_by_strip ? blockIdx.x % ranges : blockIdx.x / strips.count;
  const unsigned strip = strip_by_strip ? blockIdx.x / ranges : blockIdx.x % strips.count;
  // An output that need not be read leaves registers for more. Gathered rows come from the L2
  // cache, which delivers so fast that it takes more to keep up.
  constexpr unsigned kRows = Sink::N > 1 && Sink::kReads ? 3 : kGathersVectors<Reader> ? 7 : 5;
  reduce_range<kRows>(entries, reader, sink, totals, strips, strip, range, ranges,
                      [&](bool is_last, unsigned key, unsigned piece, const auto& total) {
                        if (open.size > 0) open.put(2 * range + is_last, piece, key, total);
                        return open.size > 0;
                      });
}

template <class Partial>
struct alignas(2 * sizeof(Partial)) WeightedRow {
  unsigned index;
  Partial weight;
};

// Puts each item's index beside its weight, so that one random read finds both.
template <class Source, class Weights, class Partial>
CONTEND_HIDDEN __global__ void pair_with_weights(Source source, Weights weights,
                                                 WeightedRow<Partial>* pairs,
                                                 const SortOutcome* outcome) {
  release_next_kernel();
  wait_for_previous_kernel();
  if (outcome->in_order) return;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < source.n;
       i += gridDim.x * blockDim.x) {
    const Partial weight = weight_at<Partial>(weights, i);
    pairs[i] = {source.value_of(source.values[i]), weight};
  }
}

// Gives each sorted entry the index of its row, and lists their weights. Unless there are weights,
// the sort has carried the indices, and only keys that came in order need this.
template <class Source, class Weights, class Partial>
CONTEND_HIDDEN __global__ void look_up_rows(Source source, Weights weights,
                                            const WeightedRow<Partial>* pairs, Entry* entries,
                                            Partial* sorted_weights, const SortOutcome* outcome) {
  release_next_kernel();
  wait_for_previous_kernel();
  const bool in_order = outcome->in_order;
  if (kIsAbsent<Weights> && !in_order) return;
  const unsigned size = outcome->size;
  for (unsigned at = blockIdx.x * blockDim.x + threadIdx.x; at < size;
       at += gridDim.x * blockDim.x) {
    if (in_order) {
      const auto item = source.load(at);
      if constexpr (!kIsAbsent<Weights>) sorted_weights[at] = weight_at<Partial>(weights, at);
      entries[at] = entry_of(source, item);
    } else {
      const Entry entry = entries[at];
      const WeightedRow<Partial> row = pairs[entry.index];
      entries[at] = {entry.key, row.index};
      sorted_weights[at] = row.weight;
    }
  }
}

// One sort, and the launches that reduce after it.
template <class Partial, int N>
class SortedRows {
 public:
  // For 1 to KeySort::kMostKeys rows. Fewer rows never need more storage. Strips of `strip_pieces`
  // are done one after another, unless that is 0.
  SortedRows(std::int64_t n, std::int64_t width, std::int64_t bins, unsigned strip_pieces,
             const Device& device)
      : sort_(n, bins, device),
        strips_(ceil_div(width, N), strip_pieces > 0 ? strip_pieces : kWarp),
        strip_by_strip_(strip_pieces > 0),
        n_(n),
        sm_count_(device.sm_count) {
    std::int64_t blocks = kRangeBlocksPerSm * device.sm_count;
    // With single values, a warp's reads and updates lie close together only if shares are short.
    constexpr std::int64_t kSingleShare = 15;
    if (N == 1) blocks = std::clamp(n / (kRangeThreads * kSingleShare), blocks, 12 * blocks);
    ranges_ = static_cast<unsigned>(
        std::clamp<std::int64_t>(strip_by_strip_ ? blocks : blocks / strips_.count, 1,
                                 ceil_div(n, strips_.shares * kLeastShareRows)));
  }

  void place_in(Storage& storage, bool has_weights) {
    sort_.place_in(storage);
    open_.size = ranges_ > 1 ? 2 * ranges_ : 0;
    open_.pieces = strips_.pieces;
    open_.outcome = sort_.outcome();
    open_.keys = storage.take<unsigned>(open_.size);
    open_.totals = storage.take<Vector<Partial, N>>(std::int64_t{open_.size} * open_.pieces);
    if (!has_weights) return;
    pairs_ = storage.take<WeightedRow<Partial>>(n_);
    weights_ = storage.take<Partial>(n_);
  }

  // For an IndirectRowReader.
  const Partial* weights() const { return weights_; }

  // The source's values are the indices that `reader` takes. `is_wanted` is null, or a flag that an
  // earlier kernel of this call writes.
  template <class Source, class Weights, class Reader, class Sink>
  CONTEND_HIDDEN cudaError_t run(const Source& source, Weights weights, Reader reader, Sink sink,
                                 const bool* is_wanted, cudaStream_t stream) const {
    using Keys = decltype(source.keys);
    using Own = detail::Source<Keys, decltype(source.bin_of), OwnIndices, Unchanged>;
    if constexpr (kIsAbsent<Weights>) {
      CONTEND_TRY(sort_.run(source, is_wanted, stream));
    } else {
      CONTEND_TRY(sort_.run(Own{source.keys, source.bin_of, {}, {}, source.n}, is_wanted, stream));
    }
    if constexpr (kIsAbsent<Weights> && std::is_pointer_v<Keys> &&
                  std::is_same_v<Source, detail::Source<Keys, KeyIsBin, OwnIndices, Unchanged>>) {
      return reduce(sort_.sorted(source.keys), reader, sink, stream);
    } else {
      constexpr int kThreads = 1024;
      const Grid grid{std::min<std::int64_t>(ceil_div(n_, kThreads), 2 * sm_count_), kThreads, 0,
                      Start::early};
      if constexpr (!kIsAbsent<Weights>) {
        CONTEND_TRY(launch(pair_with_weights<Source, Weights, Partial>, grid, stream, source,
                           weights, pairs_, sort_.outcome()));
      }
      CONTEND_TRY(launch(look_up_rows<Source, Weights, Partial>, grid, stream, source, weights,
                         pairs_, sort_.entries(), weights_, sort_.outcome()));
      return reduce(sort_.sorted<Entry>(nullptr), reader, sink, stream);
    }
  }

 private:
  using Open = OpenRuns<Partial, N>;
  static constexpr std::int64_t kLeastShareRows = 3;

  template <class Keys, class Reader, class Sink>
  CONTEND_HIDDEN cudaError_t reduce(Keys keys, Reader reader, Sink sink,
                                    cudaStream_t stream) const {
    const auto grid = [](const Strips& strips, unsigned ranges) {
      return Grid{std::int64_t{ranges} * strips.count,
                  static_cast<int>(strips.shares * strips.columns), 0, Start::early};
    };
    CONTEND_TRY(launch(reduce_ranges<Keys, Reader, Sink, Open>, grid(strips_, ranges_), stream,
                       keys, reader, sink, open_, strips_, ranges_, strip_by_strip_));
    if (open_.size == 0) return cudaSuccess;
    // Narrow strips have many shares, so that each is short.
    const Strips last(strips_.pieces, ceil_div(kRangeThreads * kLeastShareRows, open_.size));
    return launch(reduce_ranges<Open, Open, Sink, Open>, grid(last, 1), stream, open_, open_, sink,
                  Open{}, last, 1U, false);
  }

  KeySort sort_;
  Strips strips_;
  bool strip_by_strip_;
  std::int64_t n_;
  int sm_count_;
  unsigned ranges_;
  Open open_{};
  WeightedRow<Partial>* pairs_ = nullptr;
  Partial* weights_ = nullptr;
};

// Single values of up to four bytes go through the sort in place of an index.
template <class Sink, class Map>
struct CarriedValue {
  Map value_of;

  template <class Value>
  __device__ unsigned operator()(Value value) const {
    return same_bits<unsigned>(Sink::partial_of(value_of(value)));
  }
};

template <class Sink>
struct CarriedValueReader {
  using Loaded = Vector<typename Sink::Partial, 1>;

  __device__ Loaded load(unsigned bits, unsigned, unsigned) const {
    return same_bits<Loaded>(bits);
  }
  __device__ static Loaded partials(const Loaded& piece) { return piece; }
};

// Wider ones are looked up afterwards.
template <class Sink, class Source>
struct ValueReader {
  using Loaded = typename Source::Value;

  Source source;

  __device__ Loaded load(unsigned i, unsigned, unsigned) const { return source.values[i]; }
  __device__ Vector<typename Sink::Partial, 1> partials(Loaded value) const {
    return {Sink::partial_of(source.value_of(value))};
  }
};

}  // namespace contend::detail
