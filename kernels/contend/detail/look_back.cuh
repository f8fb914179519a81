// Keeps tiles in order in one pass: Merrill and Garland's decoupled look-back. A tile publishes its
// own count at once, and adds up those before it until it meets one that knows its place.
#pragma once

#include <cuda/atomic>

#include "contend/detail/clock.cuh"
#include "contend/detail/launch.cuh"
#include "contend/detail/warp.cuh"

namespace contend::detail {

// A tile waits only for lower block indices. Like CUB's scans, this relies on the GPU starting
// blocks in that order.
template <int kWindows>
struct PlaceByLookBack {
  using Word = unsigned long long;
  // A status is 0 until its tile has counted, and then a count with one of these.
  static constexpr Word kOwnCount = Word{1} << 62;
  static constexpr Word kCountSoFar = Word{1} << 63;

  Word* statuses;
  std::int64_t* count;

  // Relaxed throughout: a flag and its count share one word, and nothing else is handed over.
  __device__ Word read(std::int64_t tile) const {
    if (tile < 0) return kCountSoFar;
    return cuda::atomic_ref<Word, cuda::thread_scope_device>(statuses[tile])
        .load(cuda::memory_order_relaxed);
  }

  __device__ void publish(Word status) const {
    if (threadIdx.x != 0) return;
    cuda::atomic_ref<Word, cuda::thread_scope_device>(statuses[blockIdx.x])
        .store(status, cuda::memory_order_relaxed);
  }

  __device__ Word count_before() const {
    const int lane = threadIdx.x;
    Watchdog watchdog;
    Word sum = 0;
    for (std::int64_t tile = std::int64_t{blockIdx.x} - 1 - lane;; tile -= kWindows * kWarp) {
      Word seen[kWindows];
#pragma unroll
      for (int window = 0; window < kWindows; ++window) seen[window] = read(tile - window * kWarp);
#pragma unroll
      for (int window = 0; window < kWindows; ++window) {
        while (__any_sync(kAllLanes, seen[window] == 0)) {
          watchdog.tick();
#pragma unroll
          for (int later = window; later < kWindows; ++later) {
            if (seen[later] < kCountSoFar) seen[later] = read(tile - later * kWarp);
          }
        }
        const unsigned placed = __ballot_sync(kAllLanes, seen[window] >= kCountSoFar);
        if (placed == 0 || lane <= first_lane(placed)) sum += seen[window] % kOwnCount;
        if (placed != 0) return warp_sum(sum);
      }
    }
  }

  __device__ std::int64_t operator()(int kept) const {
    wait_for_previous_kernel();
    publish(kOwnCount + kept);
    const Word start = count_before();
    publish(kCountSoFar + start + kept);
    if (threadIdx.x == 0 && blockIdx.x == gridDim.x - 1) *count = start + kept;
    return static_cast<std::int64_t>(start);
  }
};

}  // namespace contend::detail
