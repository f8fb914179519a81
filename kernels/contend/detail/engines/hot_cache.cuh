// A block's cache of totals in shared memory, in front of a sink. A slot goes to the first
// key that asks for it, and a hot key asks early. Keys that get none pass through to the output.
// A key that turns hot later is noticed because it keeps missing, and gets one of some spare slots.
// Those take time to look in, so a warp does that only while it has a reason to.
//
// Shared memory updates all but 32-bit integers by compare-and-swap, which lets one thread through
// per round trip. So a key whose update collides moves to a small table with a column for each
// lane, which spreads it 32 ways. If it collides there too, the warp merges it first.
#pragma once

#include "contend/detail/core/sink.cuh"
#include "contend/detail/launch.cuh"
#include "contend/detail/rounding.cuh"
#include "contend/detail/shared_memory.cuh"
#include "contend/detail/warp.cuh"

namespace contend::detail {

// An input that is too short to fill the cache needs no spare slots.
template <class Output, bool kHasSpares = true>
class HotCache {
 public:
  using Sink = Output;
  using Op = typename Sink::Op;
  using Partial = typename Sink::Partial;

  static constexpr std::size_t bytes(int bits) {
    return (sizeof(Partial) + sizeof(unsigned)) * slots(bits) + sizeof(unsigned) * kWatchWords;
  }

  // For no more than `wanted` slots, unless that is fewer than the least.
  static int bits_for(std::int64_t wanted, const Device& device) {
    int bits = kLeastBits;
    while (bits < kMostBits && 2 << bits <= wanted &&
           bytes(bits + 1) <= static_cast<std::size_t>(device.shared_bytes)) {
      ++bits;
    }
    return bits;
  }

  // The whole block constructs it, with bytes(bits) of dynamic shared memory. Keys are below `end`.
  __device__ HotCache(int bits, unsigned end, Sink sink)
      : totals_(dynamic_shared<Partial>()),
        keys_(reinterpret_cast<unsigned*>(totals_ + slots(bits))),
        bits_(bits),
        hashed_from_(end <= 1U << bits ? 5 : bits),
        hash_shift_(end <= 1U << bits ? 27 : 16),
        sink_(sink) {
    fill_shared(totals_, slots(bits) * sizeof(Partial), 0);
    fill_shared(keys_, (slots(bits) + kWatchWords) * sizeof(unsigned), kFree);
    __syncthreads();
  }

  // The whole block calls it before it adds anything.
  __device__ void wait_for_output() {
    wait_for_previous_kernel();
    sink_.start();
  }

  // Whether the warp should use the spares for its next few rows: if one is taken, or if a key that
  // has no slot comes twice in this row. All 32 lanes call it, each with N consecutive keys.
  template <int N>
  __device__ bool needs_spares(const unsigned (&keys)[N], unsigned end) const {
    // Lanes pick different keys, since a hot one may always stand in the same place. The compiler
    // would turn a conditional expression into an array in local memory.
    const auto pick = [](unsigned bit, unsigned first, unsigned second) {
      return __byte_perm(first, second, (threadIdx.x & bit) != 0 ? 0x7654 : 0x3210);
    };
    unsigned picked = pick(1, keys[0], keys[1]);
    if constexpr (N >= 4) picked = pick(2, picked, pick(1, keys[2], keys[3]));
    // From far away, so that short runs do not count.
    picked = __shfl_xor_sync(kAllLanes, picked, kWarp / 2);
    bool repeats = false;
#pragma unroll
    for (const unsigned key : keys) repeats |= key == picked;
    const unsigned found = owner(common_slot(picked));
    const bool misses = repeats && picked < end && found != picked && found != kFree;
    return __any_sync(kAllLanes, misses || owner(spare_taken()) != kFree);
  }

  __device__ bool has(unsigned key) const { return owner(common_slot(key)) == key; }
  __device__ bool takes(unsigned key, bool may_claim) const {
    const unsigned found = owner(common_slot(key));
    return found == key || (may_claim && found == kFree);
  }

  // One attempt. It fails if another key has the slot, or if the update collides.
  __device__ bool try_add(unsigned key, Partial amount) const {
    const unsigned slot = common_slot(key);
    return claim(slot, key) && Op::try_in_shared(totals_ + slot, amount);
  }

  // Returns a bit for each lane whose key was also given to one of the block's last calls of this.
  // Such a key asks for its slot if it keeps coming. All 32 lanes call it. Relaxed: it only decides
  // where an amount is added.
  __device__ unsigned watch(unsigned key, bool has_key) const {
    // Neighbouring keys do not displace each other.
    unsigned* word = keys_ + spare_taken() + 4 + (key ^ key / kLately * kWarp) % kLately;
    const bool is_recent = has_key && atomicExch(word, key) == key;
    if (is_recent && keeps_coming(key)) claim(common_slot(key), key);
    return __ballot_sync(kAllLanes, is_recent);
  }

  __device__ bool holds_all() const { return hashed_from_ != bits_; }
  __device__ const Sink& sink() const { return sink_; }

  // Adds amounts[i] to keys[i] for each bit i of `live`, unless that key is `end` or more.
  template <bool kUsesSpares, int N>
  __device__ void add_each(const unsigned (&keys)[N], const Partial (&amounts)[N], unsigned live,
                           unsigned end) const {
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (live >> i & 1 && keys[i] < end) add<kUsesSpares>(keys[i], amounts[i]);
    }
  }

  template <bool kUsesSpares = false>
  __device__ void add(unsigned key, Partial amount) const {
    if constexpr (!kUpdatesCollide<Partial>) {
      add_to_common<kUsesSpares>(key, amount);
    } else {
      unsigned slot = lane_slot(key);
      if (owner(slot) != key) {
        const unsigned common = find_slot<kUsesSpares>(key);
        if (common == kFree) return sink_(key, amount);
        if (Op::try_in_shared(totals_ + common, amount)) return;
        if (!claim(slot, key)) slot = common;
      }
      if (Op::try_in_shared(totals_ + slot, amount)) return;
      const unsigned active = __activemask();
      const unsigned peers = __match_any_sync(active, key);
      amount = total_at_first_peer(active, peers, amount, Op{});
      if (rank_in(peers) == 0) Op::in_shared(totals_ + slot, amount);
    }
  }

  __device__ void flush() const {
    __syncthreads();
    if constexpr (kUpdatesCollide<Partial>) empty_lane_table();
#pragma unroll 4
    for (unsigned slot = threadIdx.x; slot < lane_table(bits_); slot += blockDim.x) {
      if (totals_[slot] != 0) sink_(keys_[slot], totals_[slot]);
    }
  }

 private:
  // More slots catch more keys, and take longer to clear and to flush.
  static constexpr int kMostBits = 14;
  static constexpr int kLeastBits = 9;
  static constexpr unsigned kFree = 0xFFFFFFFFU;
  // The spare slots follow the common table, and the lanes' table follows them. That one is this
  // many times halved from the common one's size.
  static constexpr int kLaneTableShift = 3;
  static constexpr int kSpareBits = 9;
  static constexpr unsigned kRecent = 32;  // misses that each of two filters remembers
  // The filters follow the keys. Then comes a word that is kFree until a spare slot is taken, and
  // then the keys of watch().
  static constexpr unsigned kLately = 1024;
  static constexpr unsigned kWatchWords = kHasSpares ? 2 * kRecent + 4 + kLately : 0;

  __host__ __device__ static constexpr unsigned lane_table(int bits) {
    return (1U << bits) + (kHasSpares ? 1U << kSpareBits : 0);
  }

  __host__ __device__ static constexpr unsigned slots(int bits) {
    return lane_table(bits) + (kUpdatesCollide<Partial> ? 1U << (bits - kLaneTableShift) : 0);
  }

  // Neighbours stay together, so they are flushed in full lines. An output that fits is cached
  // whole, and each 32 of its keys are permuted, so that multiples of 32 do not share a bank.
  __device__ unsigned common_slot(unsigned key) const {
    return (key ^ ((key >> hashed_from_) * 0x9E3779B1U >> hash_shift_)) & ((1U << bits_) - 1);
  }

  __device__ unsigned lane_slot(unsigned key) const {
    const unsigned row = key * 0x9E3779B1U >> (32 - (bits_ - kLaneTableShift - 5));
    return lane_table(bits_) + row * kWarp + threadIdx.x % kWarp;
  }

  // Relaxed: a slot's key changes once, from kFree, and the compare-and-swap decides to what.
  __device__ unsigned owner(unsigned slot) const {
    return *static_cast<volatile unsigned*>(keys_ + slot);
  }

  __device__ bool claim(unsigned slot, unsigned key) const {
    unsigned found = owner(slot);
    if (found == kFree) found = atomicCAS(keys_ + slot, kFree, key);
    return found == key || found == kFree;
  }

  __device__ static unsigned spare_hash(unsigned key) { return key * 0xC2B2AE35U; }

  // Only a key that repeats within a few calls passes a filter. Of the many cold keys some do so by
  // chance, and would use up the slots, but hardly any pass both.
  __device__ bool keeps_coming(unsigned key) const {
    unsigned* recent = keys_ + slots(bits_) + (spare_hash(key) >> 27);
    return atomicExch(recent, key) == key && atomicExch(recent + kRecent, key) == key;
  }

  // kFree if the key gets none.
  template <bool kUsesSpares>
  __device__ unsigned find_slot(unsigned key) const {
    const unsigned slot = common_slot(key);
    if (claim(slot, key)) return slot;
    if constexpr (kUsesSpares) {
      static_assert(kHasSpares);
      const unsigned spare = (1U << bits_) + (spare_hash(key) >> (32 - kSpareBits));
      if (owner(spare) == key) return spare;
      if (keeps_coming(key) && claim(spare, key)) {
        atomicExch(keys_ + spare_taken(), 0);
        return spare;
      }
    }
    return kFree;
  }

  __device__ unsigned spare_taken() const { return slots(bits_) + 2 * kRecent; }

  template <bool kUsesSpares>
  __device__ void add_to_common(unsigned key, Partial amount) const {
    const unsigned slot = find_slot<kUsesSpares>(key);
    if (slot == kFree) return sink_(key, amount);
    if (!Op::try_in_shared(totals_ + slot, amount)) Op::in_shared(totals_ + slot, amount);
  }

  // A warp takes a row, where most lanes hold the same key if it is hot.
  __device__ void empty_lane_table() const {
    for (unsigned slot = lane_table(bits_) + threadIdx.x; slot < slots(bits_); slot += blockDim.x) {
      const unsigned key = keys_[slot];
      if (__all_sync(kAllLanes, key == kFree)) continue;
      const unsigned peers = __match_any_sync(kAllLanes, key);
      const Partial total = total_at_first_peer(kAllLanes, peers, totals_[slot], Op{});
      if (key != kFree && rank_in(peers) == 0) add_to_common<false>(key, total);
    }
    __syncthreads();
  }

  Partial* totals_;
  unsigned* keys_;
  int bits_;
  int hashed_from_;
  int hash_shift_;
  Sink sink_;
};

constexpr int kCacheThreads = 1024;

}  // namespace contend::detail
