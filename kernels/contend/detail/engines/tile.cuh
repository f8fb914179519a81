// A block's tile of consecutive items in shared memory, grouped by key where that pays.
#pragma once

#include "contend/detail/engines/row_range.cuh"
#include "contend/detail/shared_memory.cuh"

namespace contend::detail {

constexpr int kTileItemsPerThread = 4;
constexpr int kMostTileItems = kRangeThreads * kTileItemsPerThread;

// When to group a tile. The block looks at one key per thread.
struct GroupingRule {
  // If not 0, the keys come from all over the input, this far apart. Only a hot key then counts.
  // Otherwise they are the tile's first, and long runs or many keys that repeat count too.
  unsigned stride;
  unsigned hot_count;  // how often a hot key is among them
};

// Which equal keys of a tile to merge. Runs are merged where they are, by each thread for itself.
enum class Merging { none, runs, all };

// Items [first, first + size), and the keys [least, least + bins) to keep of them.
struct TileBounds {
  unsigned first;
  unsigned size;
  unsigned least;
  unsigned bins;
};

template <class Sink, bool kHasWeights>
class Tile {
 public:
  using Partial = typename Sink::Partial;

  struct Entries {
    const Entry* entries;
    unsigned size;

    __device__ Entry operator[](unsigned i) const {
      return i < size ? entries[i] : Entry{kNoKey, 0};
    }
  };

  // The whole block calls it. Items that are not kept get kNoKey. With Merging::all, call group().
  template <class Source, class Weights>
  __device__ Merging fill(const Source& source, [[maybe_unused]] const Weights& weights,
                          TileBounds bounds, GroupingRule rule) {
    typename Source::Item items[kTileItemsPerThread]{};
    [[maybe_unused]] Partial own_weights[kTileItemsPerThread]{};
    for_own(bounds.size, [&](int k, unsigned i) {
      items[k] = source.load(bounds.first + i);
      if constexpr (kHasWeights) own_weights[k] = weight_at<Partial>(weights, bounds.first + i);
    });
    typename Source::Key distant{};
    if (rule.stride != 0) distant = source.keys[threadIdx.x * rule.stride];
    fill_shared(groups_.slots, sizeof(groups_.slots), 0);
    __syncthreads();

    unsigned key = kNoKey;
    for_own(bounds.size, [&](int k, unsigned i) {
      Entry entry = entry_of(source, items[k]);
      if (entry.key - bounds.least >= bounds.bins) entry.key = kNoKey;
      if (k == 0) key = entry.key;
      entries_[i] = entry;
      if constexpr (kHasWeights) weights_[i] = own_weights[k];
    });
    const bool continues =
        key == __shfl_up_sync(kAllLanes, key, 1) && key != kNoKey && threadIdx.x % kWarp > 0;
    const int in_runs = __popc(__ballot_sync(kAllLanes, continues));
    const int kept = __popc(__ballot_sync(kAllLanes, key != kNoKey));
    const bool has_runs = in_runs > 3 && 3 * in_runs > kept;
    // A run counts once.
    if (rule.stride != 0 || continues) key = rule.stride != 0 ? source.bin_of(distant) : kNoKey;
    const unsigned earlier = key < source.bin_of.bins ? count(key) : 0;
    constexpr int kManyLanes = 12;
    const bool many_repeat = __popc(__ballot_sync(kAllLanes, earlier > 0)) >= kManyLanes;
    const bool has_long_runs = has_runs && 8 * in_runs >= 7 * kept;
    const bool groups =
        earlier + 1 >= rule.hot_count || (rule.stride == 0 && (many_repeat || has_long_runs));
    if (!__syncthreads_or(groups || has_runs)) return Merging::none;
    return __syncthreads_or(groups) ? Merging::all : Merging::runs;
  }

  __device__ Entries entries(unsigned size) const { return {entries_, size}; }

  // The whole block calls it. It brings equal keys together, and leaves out those with kNoKey.
  __device__ Entries group(unsigned size) {
    Entry own[kTileItemsPerThread]{};
    [[maybe_unused]] Partial own_weights[kTileItemsPerThread]{};
    bool in_order = true;
    for_own(size, [&](int k, unsigned i) {
      own[k] = entries_[i];
      if constexpr (kHasWeights) own_weights[k] = weights_[i];
      in_order &= own[k].key != kNoKey && own[k].key >= entries_[max(i, 1U) - 1].key;
    });
    fill_shared(groups_.slots, sizeof(groups_.slots), kFree);
    own_counts() = {};
    if (__syncthreads_and(in_order)) return entries(size);

    unsigned leaders[kTileItemsPerThread]{};
    unsigned ranks[kTileItemsPerThread]{};
    for_own(size, [&](int k, unsigned i) {
      if (own[k].key == kNoKey) return;
      leaders[k] = leader_of(own[k].key, i);
      ranks[k] = atomicAdd(groups_.counts + leaders[k], 1U);
    });
    __syncthreads();
    const unsigned kept = turn_counts_into_places();
    __syncthreads();
    for_own(size, [&](int k, unsigned) {
      if (own[k].key == kNoKey) return;
      const unsigned place = groups_.counts[leaders[k]] + ranks[k];
      entries_[place] = own[k];
      if constexpr (kHasWeights) weights_[place] = own_weights[k];
    });
    __syncthreads();
    return entries(kept);
  }

  __device__ const Partial* weights() const { return kHasWeights ? weights_ : nullptr; }

  // Free after group().
  __device__ RangeTotals<Sink>& totals() { return totals_; }

 private:
  static constexpr unsigned kFree = 0xFFFFFFFFU;
  static constexpr int kSlotBits = 11;
  using Counts = Vector<unsigned, kTileItemsPerThread>;

  template <class Visit>
  __device__ static void for_own(unsigned size, Visit visit) {
#pragma unroll
    for (int k = 0; k < kTileItemsPerThread; ++k) {
      if (const unsigned i = k * kRangeThreads + threadIdx.x; i < size) visit(k, i);
    }
  }

  __device__ static unsigned slot_of(unsigned key) { return key * 0x9E3779B1U >> (32 - kSlotBits); }

  __device__ static unsigned other_slot_of(unsigned key) {
    return (key ^ key >> 7) * 0x85EBCA6BU >> (32 - kSlotBits);
  }

  // How often it has been called with this key before. Keys share counters, and one tile that is
  // grouped in vain holds up a short job. So each key has two, in the two halves of the slots.
  __device__ unsigned count(unsigned key) {
    return min(atomicAdd(groups_.slots + slot_of(key), 1U) & 0xFFFF,
               atomicAdd(groups_.slots + other_slot_of(key), 1U << 16) >> 16);
  }

  // One item with this key, the same for all. The table has more slots than a tile has items, and
  // an odd step visits them all, so the search ends. Relaxed: a slot changes once, and the
  // compare-and-swap decides to what.
  __device__ unsigned leader_of(unsigned key, unsigned item) {
    const unsigned step = other_slot_of(key) | 1;
    for (unsigned slot = slot_of(key);; slot = (slot + step) % (1 << kSlotBits)) {
      const unsigned found = atomicCAS(groups_.slots + slot, kFree, item);
      if (found == kFree) return item;
      if (entries_[found].key == key) return found;
    }
  }

  __device__ Counts& own_counts() { return reinterpret_cast<Counts*>(groups_.counts)[threadIdx.x]; }

  __device__ unsigned turn_counts_into_places() {
    Counts counts = own_counts();
    unsigned sum = 0;
#pragma unroll
    for (const unsigned count : counts.items) sum += count;
    unsigned all = 0;
    unsigned place = sum_of_earlier_threads(sum, groups_.warp_sums, all);
#pragma unroll
    for (unsigned& count : counts.items) {
      const unsigned next = place + count;
      count = place;
      place = next;
    }
    own_counts() = counts;
    return all;
  }

  struct Groups {
    alignas(16) unsigned slots[1 << kSlotBits];
    unsigned counts[kMostTileItems];  // by leader
    unsigned warp_sums[kRangeThreads / kWarp];
  };

  union {
    Groups groups_;
    RangeTotals<Sink> totals_;
  };
  Entry entries_[kMostTileItems];
  Partial weights_[kHasWeights ? kMostTileItems : 1];
};

}  // namespace contend::detail
