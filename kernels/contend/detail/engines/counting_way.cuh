// Chooses on the GPU how a long input is counted into many bins, while the counts are cleared.
#pragma once

#include "contend/detail/clear.cuh"
#include "contend/detail/core/sample.cuh"
#include "contend/detail/core/source.cuh"

namespace contend::detail {

enum class Way : std::uint8_t { partition, cache, direct };

// What a sample has made of the job.
struct SampledWay {
  Way* chosen;  // null if none is taken
  unsigned first_wave;
  int slot_bits;

  // Also waits for the previous kernel.
  __device__ Way read() const {
    wait_for_previous_kernel();
    return chosen != nullptr ? *chosen : Way::partition;
  }
};

template <class Samples, class Rule, class Counter>
CONTEND_HIDDEN __global__ void __launch_bounds__(kMostSampleThreads)
    clear_and_choose(Samples samples, std::int64_t n, Rule bin_of, Counter* counts,
                     Zeros<unsigned long long> totals, SampleScale scale, Way* chosen) {
  alignas(16) __shared__ unsigned table[kSampleBytes / sizeof(unsigned)];
  release_next_kernel();
  Zeros<Counter>{counts, bin_of.bins}.write();
  totals.write();
  if (blockIdx.x > 0) return;
  const KeySample sample = sample_keys<kMostSampleThreads, /*kStopsAtRuns=*/false>(
      counting(samples, n, bin_of), scale, table);
  if (threadIdx.x != 0) return;
  if (sample.is_coalesced()) {
    *chosen = sample.has_hot_key() ? Way::cache : Way::direct;
  } else {
    // The partition's first pass is quicker than the cache on sorted keys, and on very long runs.
    const bool has_hot_keys =
        sample.has_few_misses() && sample.keys_change && 2 * sample.turns >= sample.misses;
    *chosen = has_hot_keys ? Way::cache : Way::partition;
  }
}

// Whether a block had better wait for the sample before it works on the `size` items from `tile`.
// That is so if distant keys are often equal, but not always. It is also so if neighbouring keys
// are close, unless the tile `may_be_narrow()` and so is counted at once in either way.
template <int kThreads, class Source, class MayBeNarrow>
__device__ bool hints_at_another_way(const Source& source, std::int64_t tile, int size,
                                     MayBeNarrow may_be_narrow) {
  const auto bin_at = [&](int offset) {
    const std::int64_t i = max(tile + offset + threadIdx.x, std::int64_t{0});
    return source.bin_of(source.keys[min(i, source.n - 1)]);
  };
  const unsigned bin = bin_at(0);
  // The distance varies, for keys that take turns.
  const int equal = __syncthreads_count(bin == bin_at(size / 2 + threadIdx.x));
  const unsigned before = __shfl_up_sync(kAllLanes, bin, 1);
  const int near = __syncthreads_count(bin != before && are_near(bin, before));
  return (equal > kThreads / 32 && equal < kThreads) || (near > kThreads / 3 && !may_be_narrow());
}

}  // namespace contend::detail
