// A stable radix sort of keys with their indices, which leaves out the keys that have no bin. Each
// pass takes up to nine bits: one kernel counts every block's digits, and another moves the
// entries. No block waits for another. Keys that are already in order are read once, and not moved.
#pragma once

#include "contend/detail/core/row_source.cuh"
#include "contend/detail/core/storage.cuh"
#include "contend/detail/launch.cuh"
#include "contend/detail/rounding.cuh"
#include "contend/detail/warp.cuh"

namespace contend::detail {

struct SortOutcome {
  unsigned size;  // the keys that have a bin
  bool in_order;  // as they came, with any others at the end
};

// What the first pass reads. The source's values are indices, or any other word of data.
template <class Source>
struct GivenItems {
  static constexpr bool kGiven = true;
  using Item = typename Source::Item;
  Source source;

  __device__ Item load(unsigned i) const { return source.load(i); }
  __device__ Entry entry_of(const Item& item) const { return detail::entry_of(source, item); }
  __device__ auto load_key(unsigned i) const {
    return static_cast<typename Source::Key>(source.keys[i]);
  }
  __device__ unsigned key_of(typename Source::Key key) const {
    const unsigned bin = source.bin_of(key);
    return bin < source.bin_of.bins ? bin : kNoKey;
  }
};

// What the later ones read.
struct MovedEntries {
  static constexpr bool kGiven = false;
  using Item = Entry;
  const Entry* entries;

  __device__ Entry load(unsigned i) const { return entries[i]; }
  __device__ static Entry entry_of(Entry entry) { return entry; }
  __device__ unsigned load_key(unsigned i) const { return entries[i].key; }
  __device__ static unsigned key_of(unsigned key) { return key; }
};

constexpr int kMostDigitBits = 9;
constexpr int kSortThreads = 1 << kMostDigitBits;  // each also looks after one digit
constexpr int kSortWarps = kSortThreads / kWarp;
constexpr int kSortRows = 7;  // entries per thread in a tile: what 48 KiB of shared memory holds

struct SortPass {
  unsigned n;
  unsigned share;  // of each block
  int shift;
  int bits;
  unsigned* counts;    // [block][digit]
  unsigned* totals;    // [digit]; null if the blocks are so few that each adds up the counts itself
  unsigned* descends;  // [block]: whether one of its keys is below the key before it
  SortOutcome* outcome;
  const bool* is_wanted;  // may be null; if false, the sort finds no keys

  __host__ __device__ unsigned digits() const { return 1U << bits; }
  __device__ unsigned digit(unsigned key) const { return key >> shift & (digits() - 1); }
  __device__ unsigned begin() const { return blockIdx.x * share; }

  // Also waits for the previous kernel. 0 if there is nothing to do.
  template <bool kGiven>
  __device__ unsigned entries_to_read() const {
    release_next_kernel();
    wait_for_previous_kernel();
    if constexpr (kGiven) return is_wanted == nullptr || *is_wanted ? n : 0;
    return outcome->in_order ? 0 : outcome->size;
  }
};

template <class Source>
CONTEND_HIDDEN __global__ void __launch_bounds__(kSortThreads)
    count_digits(Source from, SortPass pass) {
  constexpr int kRows = 8;
  __shared__ unsigned counts[kSortThreads];
  counts[threadIdx.x] = 0;
  __syncthreads();
  const unsigned n = pass.entries_to_read<Source::kGiven>();
  if (n == 0) return;
  const unsigned end = min(n, pass.begin() + pass.share);
  bool descends = false;
  for (unsigned first = pass.begin() + threadIdx.x; first < end; first += kRows * kSortThreads) {
    decltype(from.load_key(0)) loaded[kRows], before[kRows]{};
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const unsigned i = min(first + row * kSortThreads, end - 1);
      loaded[row] = from.load_key(i);
      if constexpr (Source::kGiven) before[row] = from.load_key(max(i, 1U) - 1);
    }
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const unsigned key = from.key_of(loaded[row]);
      if constexpr (Source::kGiven) descends |= key < from.key_of(before[row]);
      if (first + row * kSortThreads < end && key != kNoKey)
        atomicAdd(counts + pass.digit(key), 1U);
    }
  }
  descends = __syncthreads_or(descends);
  if (threadIdx.x == 0) pass.descends[blockIdx.x] = descends;
  if (threadIdx.x < pass.digits()) {
    pass.counts[blockIdx.x * pass.digits() + threadIdx.x] = counts[threadIdx.x];
  }
}

// Replaces each count by the sum over the earlier blocks. A lane takes a digit, and a warp some of
// the blocks.
template <bool kGiven, int kWarps = kWarp>
CONTEND_HIDDEN __global__ void __launch_bounds__(kWarps* kWarp)
    sum_earlier_blocks(SortPass pass, unsigned blocks) {
  __shared__ unsigned sums[kWarps][kWarp];
  if (pass.entries_to_read<kGiven>() == 0) return;
  const unsigned warp = threadIdx.x / kWarp;
  const unsigned lane = threadIdx.x % kWarp;
  const unsigned digit = blockIdx.x * kWarp + lane;
  const unsigned each = (blocks + kWarps - 1) / kWarps;
  const unsigned end = min(blocks, (warp + 1) * each);
  unsigned* column = pass.counts + digit;
  unsigned sum = 0;
#pragma unroll 4
  for (unsigned block = warp * each; block < end; ++block) sum += column[block * pass.digits()];
  sums[warp][lane] = sum;
  __syncthreads();
  sum = 0;
  for (unsigned earlier = 0; earlier < warp; ++earlier) sum += sums[earlier][lane];
  for (unsigned block = warp * each; block < end; ++block) {
    const unsigned count = column[block * pass.digits()];
    column[block * pass.digits()] = sum;
    sum += count;
  }
  if (warp == kWarps - 1) pass.totals[digit] = sum;
}

// A block's stable counting sort of one tile by a digit. Entries pass through shared memory, so
// that those with the same digit are written together.
class TileMover {
 public:
  // The whole block calls it. A barrier must lie between two calls.
  __device__ unsigned sum_of_earlier_threads(unsigned value, unsigned& total) {
    return detail::sum_of_earlier_threads(value, warp_sums_, total);
  }

  // Thread d has the `cursor` of digit d: where the next entry with that digit goes.
  template <class Source>
  __device__ void move(Source from, unsigned begin, unsigned end, const SortPass& pass,
                       unsigned& cursor, Entry* to) {
    const unsigned rows = (end - begin + kSortThreads - 1) / kSortThreads;
    const auto index_of = [&](unsigned row) {
      return begin + (warp() * rows + row) * kWarp + lane();
    };
    typename Source::Item items[kSortRows]{};
#pragma unroll
    for (unsigned row = 0; row < kSortRows; ++row) {
      if (row < rows && index_of(row) < end) items[row] = from.load(index_of(row));
    }
    Entry entries[kSortRows];
#pragma unroll
    for (unsigned row = 0; row < kSortRows; ++row)
      entries[row] =
          row < rows && index_of(row) < end ? from.entry_of(items[row]) : Entry{kNoKey, 0};
    auto* own = reinterpret_cast<uint4*>(places_[warp()]);
    for (unsigned i = lane(); i < sizeof(places_[0]) / sizeof(uint4); i += kWarp) own[i] = {};
    unsigned ranks[kSortRows];
#pragma unroll
    for (unsigned row = 0; row < kSortRows; ++row) {
      if (row < rows) ranks[row] = rank_in_warp(entries[row], pass);
    }
    __syncthreads();
    const unsigned size = turn_counts_into_places(cursor);
    __syncthreads();
#pragma unroll
    for (unsigned row = 0; row < kSortRows; ++row) {
      if (entries[row].key != kNoKey) {
        staged_[places_[warp()][pass.digit(entries[row].key)] + ranks[row]] = entries[row];
      }
    }
    __syncthreads();
#pragma unroll
    for (unsigned row = 0; row < kSortRows; ++row) {
      const unsigned i = row * kSortThreads + threadIdx.x;
      if (i < size) to[offsets_[pass.digit(staged_[i].key)] + i] = staged_[i];
    }
  }

 private:
  __device__ static unsigned lane() { return threadIdx.x % kWarp; }
  __device__ static unsigned warp() { return threadIdx.x / kWarp; }

  // How many of the warp's earlier entries have this digit. A vote per bit finds the lanes that
  // share it; __match_any_sync takes longer, the more digits there are.
  __device__ unsigned rank_in_warp(Entry entry, const SortPass& pass) {
    const unsigned digit = pass.digit(entry.key);
    unsigned peers = __ballot_sync(kAllLanes, entry.key != kNoKey);
#pragma unroll
    for (int bit = 0; bit < kMostDigitBits; ++bit) {
      const bool set = (digit & 1U << bit) != 0;
      const unsigned votes = __ballot_sync(kAllLanes, set);
      peers &= set ? votes : ~votes;
    }
    __syncwarp();
    const unsigned before = places_[warp()][digit];
    __syncwarp();
    if (first_lane(peers) == lane_id()) places_[warp()][digit] = before + __popc(peers);
    return before + rank_in(peers);
  }

  // Returns the number of entries in the tile.
  __device__ unsigned turn_counts_into_places(unsigned& cursor) {
    const unsigned digit = threadIdx.x;
    unsigned count = 0;
#pragma unroll
    for (int w = 0; w < kSortWarps; ++w) count += places_[w][digit];
    unsigned size = 0;
    unsigned place = sum_of_earlier_threads(count, size);
    offsets_[digit] = cursor - place;
    cursor += count;
#pragma unroll
    for (int w = 0; w < kSortWarps; ++w) {
      const unsigned of_warp = places_[w][digit];
      places_[w][digit] = place;
      place += of_warp;
    }
    return size;
  }

  alignas(16) std::uint16_t places_[kSortWarps][kSortThreads];  // by warp and digit
  Entry staged_[kSortRows * kSortThreads];
  unsigned offsets_[kSortThreads];  // by digit: from a place in the tile to one in the output
  unsigned warp_sums_[kSortWarps];
};

constexpr int kSortBlocksPerSm = 2;

template <class Source>
CONTEND_HIDDEN __global__ void __launch_bounds__(kSortThreads, kSortBlocksPerSm)
    move_by_digit(Source from, SortPass pass, Entry* to) {
  __shared__ TileMover mover;
  const unsigned n = pass.entries_to_read<Source::kGiven>();
  if (n == 0) {
    if (Source::kGiven && blockIdx.x == 0 && threadIdx.x == 0) *pass.outcome = {0, true};
    return;
  }
  unsigned earlier = 0;
  unsigned total = 0;
  if (const unsigned digit = threadIdx.x; digit < pass.digits()) {
    if (pass.totals != nullptr) {
      earlier = pass.counts[blockIdx.x * pass.digits() + digit];
      total = pass.totals[digit];
    } else {
#pragma unroll 16
      for (unsigned block = 0; block < gridDim.x; ++block) {
        const unsigned count = pass.counts[block * pass.digits() + digit];
        earlier += block < blockIdx.x ? count : 0;
        total += count;
      }
    }
  }
  bool descends = !Source::kGiven;
  for (unsigned block = threadIdx.x; Source::kGiven && block < gridDim.x; block += kSortThreads) {
    descends |= pass.descends[block] != 0;
  }
  unsigned size = 0;
  unsigned cursor = mover.sum_of_earlier_threads(total, size) + earlier;
  const bool in_order = !__syncthreads_or(descends);
  if (Source::kGiven && blockIdx.x == 0 && threadIdx.x == 0) *pass.outcome = {size, in_order};
  if (in_order) return;

  constexpr unsigned kTile = kSortRows * kSortThreads;
  const unsigned end = min(n, pass.begin() + pass.share);
  for (unsigned begin = pass.begin(); begin < end; begin += kTile) {
    mover.move(from, begin, min(end, begin + kTile), pass, cursor, to);
  }
}

// The sort's result, for the kernels after it. Keys that came in order are read from `given`, with
// their own indices. With a `Key` of Entry there is none, and the entries hold them in any case.
template <class Key>
struct SortedKeys {
  const Key* given;
  const Entry* entries;
  const SortOutcome* outcome;

  struct Reader {
    const Key* given;  // null unless the keys were in order
    const Entry* entries;
    unsigned size;

    __device__ Entry operator[](unsigned i) const {
      if (i >= size) return {kNoKey, 0};
      if constexpr (!std::is_same_v<Key, Entry>) {
        if (given != nullptr) return {static_cast<unsigned>(given[i]), i};
      }
      return entries[i];
    }
  };

  // Only after wait_for_previous_kernel().
  __device__ Reader read() const {
    return {outcome->in_order ? given : nullptr, entries, outcome->size};
  }
};

class KeySort {
 public:
  static constexpr std::int64_t kMostKeys = 1 << 30;

  static int passes_for(std::int64_t bins) {
    return static_cast<int>(ceil_div(key_bits(bins), kMostDigitBits));
  }

  // For 1 to kMostKeys keys. Fewer keys never need more storage.
  KeySort(std::int64_t n, std::int64_t bins, const Device& device)
      : n_(static_cast<unsigned>(n)),
        blocks_(static_cast<unsigned>(
            std::min<std::int64_t>(ceil_div(n, kLeastShare), kSortBlocksPerSm * device.sm_count))),
        passes_(passes_for(bins)),
        digit_bits_(static_cast<int>(ceil_div(key_bits(bins), passes_))) {}

  // Takes its arrays from `storage`, which need not hold memory yet.
  void place_in(Storage& storage) {
    for (int i = 0; i < std::min(passes_, 2); ++i) entries_[i] = storage.take<Entry>(n_);
    counts_ = storage.take<unsigned>(std::int64_t{blocks_ + 1} << digit_bits_);
    descends_ = storage.take<unsigned>(blocks_);
    outcome_ = storage.take<SortOutcome>(1);
  }

  const SortOutcome* outcome() const { return outcome_; }
  Entry* entries() const { return entries_[(passes_ - 1) % 2]; }

  template <class Key>
  SortedKeys<Key> sorted(const Key* given) const {
    return {given, entries(), outcome_};
  }

  // `is_wanted` is null, or a flag that an earlier kernel of the same call writes.
  template <class Source>
  CONTEND_HIDDEN cudaError_t run(const Source& source, const bool* is_wanted,
                                 cudaStream_t stream) const {
    CONTEND_TRY(run_pass(0, GivenItems<Source>{source}, is_wanted, stream));
    for (int pass = 1; pass < passes_; ++pass) {
      CONTEND_TRY(run_pass(pass, MovedEntries{entries_[(pass - 1) % 2]}, nullptr, stream));
    }
    return cudaSuccess;
  }

 private:
  // Smaller shares reach more SMs, and make more counts to add up.
  static constexpr std::int64_t kLeastShare = 4 * kSortThreads;
  // Up to here, adding up the counts in every block is quicker than another kernel.
  static constexpr unsigned kFewBlocks = 64;

  // At least five, so that the digits fill a warp.
  static int key_bits(std::int64_t bins) { return std::max(bits_for(bins), kWarpBits); }

  template <class Source>
  CONTEND_HIDDEN cudaError_t run_pass(int number, Source from, const bool* is_wanted,
                                      cudaStream_t stream) const {
    const auto share = static_cast<unsigned>(ceil_div(n_, std::int64_t{blocks_} * kWarp) * kWarp);
    unsigned* totals = blocks_ > kFewBlocks ? counts_ + (blocks_ << digit_bits_) : nullptr;
    const SortPass pass{n_,          share,    number * digit_bits_,
                        digit_bits_, counts_,  totals,
                        descends_,   outcome_, is_wanted};
    const Grid grid{blocks_, kSortThreads, 0, Start::early};
    Grid counting = grid;
    if (Source::kGiven && is_wanted == nullptr) counting.start = Start::in_order;
    CONTEND_TRY(launch(count_digits<Source>, counting, stream, from, pass));
    if (totals != nullptr) {
      CONTEND_TRY(launch(sum_earlier_blocks<Source::kGiven>,
                         {pass.digits() / kWarp, kWarp * kWarp, 0, Start::early}, stream, pass,
                         blocks_));
    }
    return launch(move_by_digit<Source>, grid, stream, from, pass, entries_[number % 2]);
  }

  unsigned n_;
  unsigned blocks_;
  int passes_;
  int digit_bits_;
  Entry* entries_[2] = {};
  unsigned* counts_ = nullptr;
  unsigned* descends_ = nullptr;
  SortOutcome* outcome_ = nullptr;
};

// Calls `reduce(storage, first, count)` for each batch of as many items as one sort takes. The
// first is the largest, so a query stops there.
template <class Reduce>
CONTEND_HIDDEN cudaError_t in_sorted_batches(const Storage& storage, std::int64_t n,
                                             Reduce reduce) {
  for (std::int64_t first = 0; first < n; first += KeySort::kMostKeys) {
    CONTEND_TRY(reduce(storage, first, std::min(n - first, KeySort::kMostKeys)));
    if (storage.is_query()) break;
  }
  return cudaSuccess;
}

}  // namespace contend::detail
