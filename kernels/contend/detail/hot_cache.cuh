// A block's cache of sums in shared memory, in front of global atomics. A slot goes to the first
// key that asks for it, and a hot key asks early. Keys that get none pass through to the output.
//
// Shared memory adds floats by a compare-and-swap loop, which lets one thread through per round
// trip. So a key first tries a small table with a column for each lane, which spreads the hottest
// keys 32 ways, and only then the block's common table.
#pragma once

#include "contend/detail/launch.cuh"
#include "contend/detail/warp.cuh"

namespace contend::detail {

// `Spill` adds a sum to the output: spill(key, sum).
template <class Sum, class Spill>
class HotCache {
 public:
  // More slots catch more keys, and take longer to clear and to flush.
  static constexpr int kMostBits = 14;
  static constexpr int kLeastBits = 9;

  static constexpr std::size_t bytes(int bits) {
    return (sizeof(Sum) + sizeof(unsigned)) * slots(bits);
  }

  // The whole block constructs it, with bytes(bits) of dynamic shared memory.
  __device__ HotCache(int bits, Spill spill)
      : sums_(dynamic_shared<Sum>()),
        keys_(reinterpret_cast<unsigned*>(sums_ + slots(bits))),
        bits_(bits),
        spill_(spill) {
    fill_shared(sums_, slots(bits) * sizeof(Sum), 0);
    fill_shared(keys_, slots(bits) * sizeof(unsigned), kFree);
    __syncthreads();
  }

  __device__ void add(unsigned key, Sum amount) const {
    const unsigned row = key * 0x9E3779B1U >> (32 - (bits_ - kLaneTableShift - 5));
    unsigned slot = (1U << bits_) + row * kWarp + threadIdx.x % kWarp;
    if (!claim(slot, key) && !claim(slot = common_slot(key), key)) return spill_(key, amount);
    atomicAdd(sums_ + slot, amount);
  }

  __device__ void flush() const {
    __syncthreads();
    // A warp takes a row, where most lanes hold the same key if it is hot.
    for (unsigned slot = (1U << bits_) + threadIdx.x; slot < slots(bits_); slot += blockDim.x) {
      const unsigned key = keys_[slot];
      const unsigned peers = __match_any_sync(kAllLanes, key);
      const Sum sum = sum_at_first_peer(kAllLanes, peers, sums_[slot]);
      if (key == kFree || rank_in(peers) != 0) continue;
      if (claim(common_slot(key), key)) {
        atomicAdd(sums_ + common_slot(key), sum);
      } else {
        spill_(key, sum);
      }
    }
    __syncthreads();
#pragma unroll 4
    for (unsigned slot = threadIdx.x; slot < 1U << bits_; slot += blockDim.x) {
      if (sums_[slot] != 0) spill_(keys_[slot], sums_[slot]);
    }
  }

 private:
  static constexpr unsigned kFree = 0xFFFFFFFFU;
  // The lanes' table follows the common one, and is this many times halved from its size.
  static constexpr int kLaneTableShift = 3;

  __host__ __device__ static constexpr unsigned slots(int bits) {
    return (1U << bits) + (1U << (bits - kLaneTableShift));
  }

  // Neighbours stay neighbours, so a small output is cached whole and flushed in full lines.
  __device__ unsigned common_slot(unsigned key) const {
    return (key + ((key >> bits_) * 0x85EBCA6BU >> 16)) & ((1U << bits_) - 1);
  }

  // Relaxed: a slot's key changes once, from kFree, and the compare-and-swap decides to what.
  __device__ bool claim(unsigned slot, unsigned key) const {
    unsigned owner = *static_cast<volatile unsigned*>(keys_ + slot);
    if (owner == kFree) owner = atomicCAS(keys_ + slot, kFree, key);
    return owner == key || owner == kFree;
  }

  Sum* sums_;
  unsigned* keys_;
  int bits_;
  Spill spill_;
};

constexpr int kCacheThreads = 1024;

struct CachePlan {
  Grid grid;
  int bits;
};

// A block an SM, with fewer threads for a short input so that it still spreads over all of them.
template <class Cache>
CachePlan plan_cache(std::int64_t n, int items_per_thread, const Device& device) {
  constexpr std::int64_t kLeastWarps = 4;
  const std::int64_t warps = ceil_div(n, items_per_thread * kWarp);
  const std::int64_t block_warps = std::clamp<std::int64_t>(ceil_div(warps, device.sm_count),
                                                            kLeastWarps, kCacheThreads / kWarp);
  // A block's share must also fit 32-bit counters.
  const std::int64_t blocks =
      std::max(std::min<std::int64_t>(ceil_div(warps, block_warps), device.sm_count),
               ceil_div(n, INT32_MAX));
  // In a short input only the hottest keys repeat, and a few slots hold those.
  constexpr std::int64_t kItemsPerSlot = 4;
  int bits = Cache::kLeastBits;
  while (bits < Cache::kMostBits && kItemsPerSlot << (bits + 1) <= n / blocks &&
         Cache::bytes(bits + 1) <= static_cast<std::size_t>(device.shared_bytes)) {
    ++bits;
  }
  return {{blocks, static_cast<int>(block_warps * kWarp), Cache::bytes(bits)}, bits};
}

}  // namespace contend::detail
