// A stable radix sort of keys with their indices, which leaves out the keys that have no bin. Each
// pass takes up to nine bits: one kernel counts every block's digits, and another moves the
// entries. No block waits for another. Keys that are already in order are read once, and not moved.
#pragma once

#include "contend/detail/core/bins.cuh"
#include "contend/detail/core/storage.cuh"
#include "contend/detail/launch.cuh"
#include "contend/detail/rounding.cuh"
#include "contend/detail/warp.cuh"

namespace contend::detail {

struct alignas(8) Entry {
  unsigned key;
  unsigned index;
};

constexpr unsigned kNoKey = 0xFFFFFFFFU;

struct SortOutcome {
  unsigned size;  // the keys that have a bin
  bool in_order;  // as they came, with any others at the end
};

struct OwnIndex {
  __device__ unsigned operator()(unsigned i) const { return i; }
};

// What the first pass reads. `index_of(i)` may also give a word of data, which then need not be
// looked up afterwards.
template <class Key, class IndexOf>
struct GivenKeys {
  static constexpr bool kGiven = true;
  const Key* keys;
  KeyIsBin bin_of;
  IndexOf index_of;

  __device__ Entry operator[](unsigned i) const {
    const unsigned bin = bin_of(keys[i]);
    return {bin < bin_of.bins ? bin : kNoKey, index_of(i)};
  }
};

// What the later ones read.
struct MovedEntries {
  static constexpr bool kGiven = false;
  const Entry* entries;

  __device__ Entry operator[](unsigned i) const { return entries[i]; }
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
  const bool* needless;  // may be null; if true, the sort finds no keys

  __host__ __device__ unsigned digits() const { return 1U << bits; }
  __device__ unsigned digit(Entry entry) const { return entry.key >> shift & (digits() - 1); }
  __device__ unsigned begin() const { return blockIdx.x * share; }

  // Also waits for the previous kernel. 0 if there is nothing to do.
  template <class Source>
  __device__ unsigned entries_to_read() const {
    release_next_kernel();
    wait_for_previous_kernel();
    if constexpr (Source::kGiven) return needless != nullptr && *needless ? 0 : n;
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
  const unsigned end = min(pass.entries_to_read<Source>(), pass.begin() + pass.share);
  bool descends = false;
  for (unsigned first = pass.begin() + threadIdx.x; first < end; first += kRows * kSortThreads) {
    Entry entries[kRows];
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const unsigned i = min(first + row * kSortThreads, end - 1);
      entries[row] = from[i];
      if constexpr (Source::kGiven) descends |= entries[row].key < from[max(i, 1U) - 1].key;
    }
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      if (first + row * kSortThreads < end && entries[row].key != kNoKey) {
        atomicAdd(counts + pass.digit(entries[row]), 1U);
      }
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
template <int kWarps>
CONTEND_HIDDEN __global__ void __launch_bounds__(kWarps* kWarp)
    sum_earlier_blocks(SortPass pass, unsigned blocks) {
  __shared__ unsigned sums[kWarps][kWarp];
  release_next_kernel();
  wait_for_previous_kernel();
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
    const unsigned through = warp_inclusive_sum(value);
    if (lane() == kWarp - 1) warp_sums_[warp()] = through;
    __syncthreads();
    const unsigned sum = lane() < kSortWarps ? warp_sums_[lane()] : 0;
    total = warp_sum(sum);
    return through - value + warp_sum(lane() < warp() ? sum : 0);
  }

  // Thread d has the `cursor` of digit d: where the next entry with that digit goes.
  template <class Source>
  __device__ void move(Source from, unsigned begin, unsigned end, const SortPass& pass,
                       unsigned& cursor, Entry* to) {
    const unsigned rows = (end - begin + kSortThreads - 1) / kSortThreads;
    Entry entries[kSortRows];
#pragma unroll
    for (unsigned row = 0; row < kSortRows; ++row) {
      const unsigned i = begin + (warp() * rows + row) * kWarp + lane();
      entries[row] = row < rows && i < end ? from[i] : Entry{kNoKey, 0};
    }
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
        staged_[places_[warp()][pass.digit(entries[row])] + ranks[row]] = entries[row];
      }
    }
    __syncthreads();
#pragma unroll
    for (unsigned row = 0; row < kSortRows; ++row) {
      const unsigned i = row * kSortThreads + threadIdx.x;
      if (i < size) to[offsets_[pass.digit(staged_[i])] + i] = staged_[i];
    }
  }

 private:
  __device__ static unsigned lane() { return threadIdx.x % kWarp; }
  __device__ static unsigned warp() { return threadIdx.x / kWarp; }

  // How many of the warp's earlier entries have this digit. A vote per bit finds the lanes that
  // share it; __match_any_sync takes longer, the more digits there are.
  __device__ unsigned rank_in_warp(Entry entry, const SortPass& pass) {
    const unsigned digit = pass.digit(entry);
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
  const unsigned n = pass.entries_to_read<Source>();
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

// The sort's result, for the kernels after it.
template <class Key, class IndexOf = OwnIndex>
struct SortedKeys {
  GivenKeys<Key, IndexOf> given;
  const Entry* entries;
  const SortOutcome* outcome;

  struct Reader {
    GivenKeys<Key, IndexOf> given;
    const Entry* entries;  // null if the keys were in order
    unsigned size;

    __device__ Entry operator[](unsigned i) const {
      if (i >= size) return {kNoKey, 0};
      if (entries != nullptr) return entries[i];
      return {static_cast<unsigned>(given.keys[i]), given.index_of(i)};
    }
  };

  // Only after wait_for_previous_kernel().
  __device__ Reader read() const {
    return {given, outcome->in_order ? nullptr : entries, outcome->size};
  }
};

class KeySort {
 public:
  static constexpr std::int64_t kMostKeys = 1 << 30;

  // For 1 to kMostKeys keys. Fewer keys never need more storage.
  KeySort(std::int64_t n, std::int64_t bins, const Device& device)
      : n_(static_cast<unsigned>(n)),
        bins_(static_cast<unsigned>(bins)),
        blocks_(static_cast<unsigned>(
            std::min<std::int64_t>(ceil_div(n, kLeastShare), kSortBlocksPerSm * device.sm_count))) {
    int key_bits = 5;  // so that the digits fill a warp
    while (std::int64_t{1} << key_bits < bins) ++key_bits;
    passes_ = static_cast<int>(ceil_div(key_bits, kMostDigitBits));
    digit_bits_ = static_cast<int>(ceil_div(key_bits, passes_));
  }

  // Takes its arrays from `storage`, which need not hold memory yet.
  void place_in(Storage& storage) {
    for (int i = 0; i < std::min(passes_, 2); ++i) entries_[i] = storage.take<Entry>(n_);
    counts_ = storage.take<unsigned>(std::int64_t{blocks_ + 1} << digit_bits_);
    descends_ = storage.take<unsigned>(blocks_);
    outcome_ = storage.take<SortOutcome>(1);
  }

  const SortOutcome* outcome() const { return outcome_; }

  // `needless` is null, or a flag that the kernel just before this call writes.
  template <class Key, class IndexOf>
  CONTEND_HIDDEN cudaError_t run(const Key* keys, SortedKeys<Key, IndexOf>& sorted,
                                 cudaStream_t stream, const bool* needless = nullptr,
                                 IndexOf index_of = {}) const {
    sorted = {{keys, {bins_}, index_of}, entries_[(passes_ - 1) % 2], outcome_};
    CONTEND_TRY(run_pass(0, sorted.given, needless, stream));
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

  template <class Source>
  CONTEND_HIDDEN cudaError_t run_pass(int number, Source from, const bool* needless,
                                      cudaStream_t stream) const {
    const auto share = static_cast<unsigned>(ceil_div(n_, std::int64_t{blocks_} * kWarp) * kWarp);
    unsigned* totals = blocks_ > kFewBlocks ? counts_ + (blocks_ << digit_bits_) : nullptr;
    const SortPass pass{n_,          share,    number * digit_bits_,
                        digit_bits_, counts_,  totals,
                        descends_,   outcome_, needless};
    const Grid grid{blocks_, kSortThreads, 0, Start::early};
    Grid counting = grid;
    if (Source::kGiven && needless == nullptr) counting.start = Start::in_order;
    CONTEND_TRY(launch(count_digits<Source>, counting, stream, from, pass));
    if (totals != nullptr) {
      CONTEND_TRY(launch(sum_earlier_blocks<kWarp>,
                         {pass.digits() / kWarp, kWarp * kWarp, 0, Start::early}, stream, pass,
                         blocks_));
    }
    return launch(move_by_digit<Source>, grid, stream, from, pass, entries_[number % 2]);
  }

  unsigned n_;
  unsigned bins_;
  unsigned blocks_;
  int passes_;
  int digit_bits_;
  Entry* entries_[2] = {};
  unsigned* counts_ = nullptr;
  unsigned* descends_ = nullptr;
  SortOutcome* outcome_ = nullptr;
};

}  // namespace contend::detail
