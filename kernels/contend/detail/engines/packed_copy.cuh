// A copy for each block with two 16-bit counters a word. It wins where only that fits in shared
// memory. The hardware does not merge these adds, so runs of equal keys are merged first.
//
// Twice as many bins still fit in halves: two blocks read the same keys, and each counts its own
// half. The second read comes from the L2 cache. Sorted or hot keys would leave one of the two
// blocks idle, so they go through the cache of hot keys instead.
#pragma once

#include "contend/detail/engines/cached.cuh"
#include "contend/detail/engines/runs.cuh"
#include "contend/detail/engines/shared_copy.cuh"
#include "contend/detail/rounding.cuh"
#include "contend/detail/shared_memory.cuh"

namespace contend::detail {

// Of each part but the last. Parts start on a cache line of the output.
template <int kParts>
__host__ __device__ constexpr std::int64_t packed_part_bins(std::int64_t bins) {
  return kParts == 1 ? bins : ceil_div(bins, kParts * kWarp) * kWarp;
}

template <int kParts>
constexpr std::size_t packed_copy_bytes(std::int64_t bins) {
  return shared_words_bytes(packed_part_bins<kParts>(bins) / 2 + 1);
}

// Counters are allowed to wrap. The one add that wraps a counter sees so in the old word, and
// settles the difference with the output.
template <class Counter, bool kSpread>
struct PackedCopy {
  static constexpr unsigned kFull = 0xFFFF;

  unsigned* words;
  Counter* counts;
  unsigned bins;

  __device__ static unsigned place_of(unsigned bin) {
    return kSpread ? spread_over_banks(bin / 2) : bin / 2;
  }

  // Adds amounts[i] to bin to[i] for each bit i of `live`. No amount is above 2^15. Where most
  // steps have some lane that adds, it is quicker for the others to add zero than to branch.
  template <bool kMostlyLive = false, int N>
  __device__ void add(const unsigned (&to)[N], const unsigned (&amounts)[N], unsigned live) const {
    // All the adds first and then one test, so that their latencies overlap.
    unsigned olds[N];
    unsigned all_olds = 0;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const bool adds = live >> i & 1;
      // This shift takes its distance modulo 32.
      const auto in_place = [&](unsigned amount) { return __funnelshift_l(0, amount, to[i] * 16); };
      if constexpr (kMostlyLive) {
        olds[i] = atomicAdd(words + (adds ? place_of(to[i]) : lane_id()),
                            in_place(adds ? amounts[i] : 0));
      } else {
        olds[i] = adds ? atomicAdd(words + place_of(to[i]), in_place(amounts[i])) : 0;
      }
      all_olds |= olds[i];
    }
    if ((all_olds & 0x80008000U) == 0) return;  // no counter is even half full
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const bool wraps = (olds[i] >> (to[i] % 2 * 16) & kFull) + amounts[i] > kFull;
      if (wraps && (!kMostlyLive || live >> i & 1)) settle(to[i], olds[i]);
    }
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
    flush_staggered(
        bins,
        [&](auto bin) {
          const auto* halves = reinterpret_cast<const std::uint16_t*>(words);
          return halves[kSpread ? 2 * place_of(bin) + bin % 2 : bin];
        },
        [&](std::size_t bin, unsigned count) { add_count(counts + bin, count); });
  }
};

// Where keys take turns, all lanes would add to one word at a time. This halves the conflicts.
template <int N>
__device__ void swap_pairs_in_odd_lanes(unsigned (&bins)[N]) {
  const bool odd = threadIdx.x % 2 != 0;
#pragma unroll
  for (int i = 0; i < N; i += 2) {
    const unsigned first = bins[i];
    bins[i] = odd ? bins[i + 1] : first;
    bins[i + 1] = odd ? first : bins[i + 1];
  }
}

template <int kParts, bool kMergeRuns, bool kSpread, class Samples, class Rule, class Counter>
__device__ void count_in_packed_copy(Samples samples, std::int64_t n, Rule bin_of,
                                     Counter* counts) {
  using Sample = ItemOf<Samples>;
  constexpr int N = kItemsPerLoad<Sample>;
  const auto part_bins = static_cast<unsigned>(packed_part_bins<kParts>(bin_of.bins));
  const unsigned first = min(blockIdx.x % kParts * part_bins, bin_of.bins);
  const PackedCopy<Counter, kSpread> copy{dynamic_shared<unsigned>(), counts + first,
                                          min(part_bins, bin_of.bins - first)};
  clear_shared(copy.words, copy.bins / 2 + 1);
  // A whole copy has a spare counter for ignored keys. The other part's keys would crowd it.
  const auto is_own = [&](unsigned bin) { return kParts == 1 || bin < copy.bins; };

  const auto on_vector = [&](const Vector<Sample, N>& vector, int) {
    auto [bins, amounts] = bin_each(vector, bin_of);
    unsigned own = 0;
#pragma unroll
    for (int i = 0; i < N; ++i) own |= unsigned{is_own(bins[i] -= first)} << i;
    // Most rows of unsorted keys have no lane that begins and ends alike, and skip the merge.
    if (kMergeRuns && __any_sync(kAllLanes, bins[0] == bins[N - 1])) {
      const unsigned live = merge_runs(bins, amounts);
      copy.add(bins, amounts, live & own);
    } else {
      if constexpr (kMergeRuns && kSpread && kParts == 1) swap_pairs_in_odd_lanes(bins);
      copy.template add<true>(bins, amounts, own);
    }
  };
  read_vectors<kParts>(samples, n, on_vector, [&](Sample sample) {
    const unsigned bin = bin_of(sample) - first;
    copy.add({bin}, {1U}, is_own(bin));
  });
  __syncthreads();
  copy.flush();
}

// A copy that is spread over the banks takes longer to flush, which a short input would notice.
template <int kParts, bool kMergeRuns, class Samples, class Rule, class Counter,
          bool kSpread = true>
CONTEND_HIDDEN __global__ void __launch_bounds__(kCopyThreads)
    count_packed(Samples samples, std::int64_t n, Rule bin_of, Counter* counts) {
  count_in_packed_copy<kParts, kMergeRuns, kSpread>(samples, n, bin_of, counts);
}

template <class Samples, class Rule, class Counter>
CONTEND_HIDDEN __global__ void __launch_bounds__(kCopyThreads)
    count_halves_or_cache(Samples samples, std::int64_t n, Rule bin_of, Counter* counts,
                          int slot_bits, bool takes_sample, SampleScale scale) {
  const auto source = counting(samples, n, bin_of);
  if (takes_sample &&
      sample_keys<kCopyThreads>(source, scale, dynamic_shared<unsigned>()).has_few_misses()) {
    return reduce_through_cache(source, CountIn<Counter>{counts}, slot_bits);
  }
  count_in_packed_copy<2, true, true>(samples, n, bin_of, counts);
}

template <int kParts, class Sample>
Grid grid_of_packed_copies(std::int64_t n, std::int64_t bins, Device device) {
  device.sm_count = std::max(device.sm_count / kParts, 1);
  Grid grid = grid_of_copies<Sample>(n, packed_copy_bytes<kParts>(bins), device);
  grid.blocks *= kParts;
  return grid;
}

template <class Samples, class Rule, class Counter>
CONTEND_HIDDEN cudaError_t launch_halves(Samples samples, std::int64_t n, Rule bin_of,
                                         Counter* counts, bool takes_sample, const Device& device,
                                         cudaStream_t stream) {
  Grid grid = grid_of_packed_copies<2, ItemOf<Samples>>(n, bin_of.bins, device);
  const CachePlan cache = plan_cache<CountIn<Counter>>(counting(samples, n, bin_of), true, device);
  grid.shared_bytes = std::max(grid.shared_bytes, cache.grid.shared_bytes);
  return launch(count_halves_or_cache<Samples, Rule, Counter>, grid, stream, samples, n, bin_of,
                counts, cache.bits, takes_sample, SampleScale(sizeof(Counter), device));
}

}  // namespace contend::detail
