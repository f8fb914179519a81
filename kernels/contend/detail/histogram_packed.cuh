// A copy for each block with two 16-bit counters a word. It wins where only that fits in shared
// memory. The hardware does not merge these adds, so runs of equal keys are merged first.
#pragma once

#include "contend/detail/histogram_shared.cuh"
#include "contend/detail/runs.cuh"

namespace contend::detail {

constexpr std::size_t packed_copy_bytes(std::int64_t bins) {
  return static_cast<std::size_t>(bins / 2 + 1) * sizeof(unsigned);
}

// Counters are allowed to wrap. The one add that wraps a counter sees so in the old word, and
// settles the difference with the output.
template <class Counter>
struct PackedCopy {
  static constexpr unsigned kFull = 0xFFFF;

  unsigned* words;
  Counter* counts;
  unsigned bins;

  __device__ unsigned add(unsigned bin, unsigned amount) const {
    return atomicAdd(words + bin / 2, amount << (bin % 2 * 16));
  }

  static __device__ bool wrapped(unsigned bin, unsigned amount, unsigned old) {
    return (old >> (bin % 2 * 16) & kFull) + amount > kFull;
  }

  __device__ void settle(unsigned bin, unsigned old) const {
    wait_for_previous_kernel();
    if (bin < bins) add_count(counts + bin, kFull + 1);
    // A low half carries 1 into the high half, which may wrap that too.
    if (bin % 2 == 0 && bin + 1 < bins) {
      add_count(counts + bin + 1, old >> 16 == kFull ? std::int64_t{kFull} : -1);
    }
  }

  __device__ void flush() const {
    wait_for_previous_kernel();
    for_each_bin_staggered(bins, [&](unsigned bin) {
      const unsigned count = words[bin / 2] >> (bin % 2 * 16) & kFull;
      if (count != 0) add_count(counts + bin, count);
    });
  }
};

template <bool kMergeRuns, class Sample, class Rule, class Counter>
__global__ void __launch_bounds__(kHistogramThreads)
    count_packed(const Sample* samples, std::int64_t n, Rule bin_of, Counter* counts) {
  constexpr int N = kItemsPerLoad<Sample>;
  const PackedCopy<Counter> copy{dynamic_shared<unsigned>(), counts, bin_of.bins};
  clear_shared(copy.words, bin_of.bins / 2 + 1);

  const auto on_vector = [&](const Vector<Sample, N>& vector) {
    unsigned bins[N];
    unsigned amounts[N];
#pragma unroll
    for (int i = 0; i < N; ++i) {
      bins[i] = bin_of(vector.items[i]);
      amounts[i] = 1;
    }
    unsigned live = ~0U;
    if constexpr (kMergeRuns) {
      // Most rows of unsorted keys have no lane that begins and ends alike, and skip the merge.
      if (__any_sync(kAllLanes, bins[0] == bins[N - 1])) live = merge_runs(bins, amounts);
    }
    // All the adds first and then all the tests, so that their latencies overlap.
    unsigned olds[N];
    bool any_wrapped = false;
#pragma unroll
    for (int i = 0; i < N; ++i) olds[i] = live >> i & 1 ? copy.add(bins[i], amounts[i]) : 0;
#pragma unroll
    for (int i = 0; i < N; ++i) any_wrapped |= copy.wrapped(bins[i], amounts[i], olds[i]);
    if (!any_wrapped) return;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (copy.wrapped(bins[i], amounts[i], olds[i])) copy.settle(bins[i], olds[i]);
    }
  };
  read_vectors(samples, n, on_vector, [&](Sample sample) {
    const unsigned bin = bin_of(sample);
    if (const unsigned old = copy.add(bin, 1); copy.wrapped(bin, 1, old)) copy.settle(bin, old);
  });
  __syncthreads();
  copy.flush();
}

}  // namespace contend::detail
