// A copy of the histogram for each block, in shared memory. It wins whenever the bins fit there,
// on any distribution, because the hardware merges a warp's increments of one address.
#pragma once

#include "contend/detail/core/bins.cuh"
#include "contend/detail/engines/block_copy.cuh"
#include "contend/detail/launch.cuh"
#include "contend/detail/read.cuh"
#include "contend/detail/rounding.cuh"
#include "contend/detail/shared_memory.cuh"

namespace contend::detail {

template <int kColumns>
constexpr std::size_t shared_copy_bytes(std::int64_t bins) {
  return shared_words_bytes((bins + 1) * kColumns);
}

// With 32 columns each lane has a bank to itself. That pays when keys are so narrow that bank
// conflicts, not memory, set the pace.
template <int kColumns, class Samples, class Rule, class Counter>
CONTEND_HIDDEN __global__ void __launch_bounds__(kCopyThreads)
    count_in_shared(Samples samples, std::int64_t n, Rule bin_of, Counter* counts) {
  unsigned* copy = dynamic_shared<unsigned>();
  clear_shared(copy, (bin_of.bins + 1) * kColumns);
  const auto row_of = [](unsigned bin) {
    // Bytes come too fast for that arithmetic.
    return kColumns == 1 && sizeof(ItemOf<Samples>) > 1 ? spread_over_banks(bin) : bin * kColumns;
  };
  unsigned* column = copy + threadIdx.x % kColumns;
  read_items(samples, n,
             [&](ItemOf<Samples> sample) { atomicAdd(column + row_of(bin_of(sample)), 1U); });
  __syncthreads();

  wait_for_previous_kernel();
  flush_staggered(
      bin_of.bins,
      [&](unsigned bin) { return total_of_columns<Plus>(copy + row_of(bin), kColumns, bin); },
      [&](std::size_t bin, unsigned total) { add_count(counts + bin, total); });
}

// One block per SM, as each further block is a further copy to add up. Fewer if the input is short,
// and more if a block's share could overflow its 32-bit counters.
template <class Sample>
Grid grid_of_copies(std::int64_t n, std::size_t shared_bytes, const Device& device) {
  const std::int64_t useful = ceil_div(n, kCopyThreads * kLoadsInFlight * kItemsPerLoad<Sample>);
  const std::int64_t blocks =
      std::max(std::min<std::int64_t>(useful, device.sm_count), ceil_div(n, INT32_MAX));
  return {blocks, kCopyThreads, shared_bytes, Start::early};
}

}  // namespace contend::detail
