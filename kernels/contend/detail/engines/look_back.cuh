// Keeps tiles in order in one pass: Merrill and Garland's decoupled look-back. A tile posts its own
// count at once, and adds up those before it until it meets one that knows its place.
//
// A tile waits only for lower block indices. Like CUB's scans, this relies on the GPU starting
// blocks in that order.
#pragma once

#include <cuda/atomic>

#include "contend/detail/waiting/watchdog.cuh"
#include "contend/detail/warp.cuh"

namespace contend::detail {

class PlaceByLookBack {
 public:
  using Word = unsigned long long;
  // A status has a cache line to itself. Packed, every post lands in a line that hundreds of tiles
  // are polling, and selection takes a quarter longer.
  static constexpr int kStatusWords = 128 / sizeof(Word);
  static constexpr bool kSkipsEmptyTiles = false;

  // `statuses` is zero beforehand.
  PlaceByLookBack(Word* statuses, std::int64_t* count) : statuses_(statuses), count_(count) {}

  __device__ void post(int kept) const { store(kOwnCount + kept); }

  __device__ std::int64_t resolve(int kept) const {
    const Word start = count_before();
    store(kCountSoFar + start + kept);
    if (threadIdx.x == 0 && blockIdx.x == gridDim.x - 1) *count_ = start + kept;
    return static_cast<std::int64_t>(start);
  }

 private:
  // A status is 0 until its tile has counted, and then a count with one of these.
  static constexpr Word kOwnCount = Word{1} << 62;
  static constexpr Word kCountSoFar = Word{1} << 63;
  // Longer naps waste fewer polls, and hold the tile's registers idle for longer.
  static constexpr unsigned kNapNs = 400;

  // Relaxed throughout: a flag and its count share one word, and nothing else is handed over.
  __device__ cuda::atomic_ref<Word, cuda::thread_scope_device> status(std::int64_t tile) const {
    return cuda::atomic_ref<Word, cuda::thread_scope_device>(statuses_[tile * kStatusWords]);
  }

  __device__ void store(Word word) const {
    if (threadIdx.x == 0) status(blockIdx.x).store(word, cuda::memory_order_relaxed);
  }

  __device__ Word count_before() const {
    const int lane = threadIdx.x;
    Watchdog watchdog("contend::select_if",
                      CONTEND_STUCK("An earlier tile has not finished. Does the predicate wait, or "
                                    "does another call use the same temporary storage?"));
    Word sum = 0;
    for (std::int64_t tile = std::int64_t{blockIdx.x} - 1 - lane;; tile -= kWarp) {
      Word seen = tile < 0 ? kCountSoFar : status(tile).load(cuda::memory_order_relaxed);
      while (__any_sync(kAllLanes, seen == 0)) {
        watchdog.tick();
        __nanosleep(kNapNs);
        if (seen == 0) seen = status(tile).load(cuda::memory_order_relaxed);
      }
      const unsigned placed = __ballot_sync(kAllLanes, seen >= kCountSoFar);
      if (placed == 0 || lane <= first_lane(placed)) sum += seen % kOwnCount;
      if (placed != 0) return warp_sum(sum);
    }
  }

  Word* statuses_;
  std::int64_t* count_;
};

}  // namespace contend::detail
