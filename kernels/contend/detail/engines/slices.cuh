// An atomic on a cell that is not in the L2 cache takes four times as long. So a large output is
// updated one slice at a time, although the input must then be read once per slice.
#pragma once

#include "contend/detail/core/bins.cuh"
#include "contend/detail/core/sample.cuh"
#include "contend/detail/engines/hot_cache.cuh"
#include "contend/detail/rounding.cuh"
#include "contend/detail/shared_memory.cuh"

namespace contend::detail {

// A rule that keeps some of another's bins, and numbers them from 0.
template <class Rule>
struct Slice {
  Rule whole;
  unsigned first;
  unsigned bins;

  template <class Sample>
  __device__ unsigned operator()(Sample sample) const {
    if constexpr (std::is_same_v<Rule, KeyIsBin> && sizeof(Sample) <= 4) {
      return min(static_cast<unsigned>(sample) - first, bins);  // one instruction
    } else {
      return min(whole(sample) - first, bins);
    }
  }
};

// For an output of this size. The input passes through the L2 cache too.
inline std::int64_t slices_for(std::int64_t bytes, const Device& device) {
  return bytes <= device.l2_bytes / 2 ? 1 : ceil_div(bytes, std::max(device.l2_bytes / 5 * 2, 1));
}

// The grid brings a slice into the L2 cache, which is quicker than an atomic's miss per sector.
template <class Cell>
__device__ void prefetch_slice(const Cell* cells, unsigned size) {
  constexpr int kPart = 16384 / sizeof(Cell);
  for (unsigned part = blockIdx.x; part < size / kPart; part += gridDim.x) {
    prefetch_tile(cells, size, part * kPart, kPart);
  }
}

class Slicing {
 public:
  // `item_bytes` are read for each of the n items.
  Slicing(std::int64_t n, int item_bytes, unsigned cells, int cell_bytes, const Device& device)
      : cells_(cells) {
    const std::int64_t bytes = std::int64_t{cells} * cell_bytes;
    // Narrow samples reach few cells.
    if (item_bytes < 4) return;
    // With fewer items, most of them are the first in their sector, and miss either way.
    if (n < kLeastKeysToSample || n < bytes / 16) return;
    const std::int64_t slices = slices_for(bytes, device);
    // One miss costs about as much as reading a hundred bytes.
    const std::int64_t more_bytes = (slices - 1) * item_bytes;
    if (more_bytes > 100) return;
    cells_ = static_cast<unsigned>(ceil_div(cells, slices * kWarp) * kWarp);
    least_misses_ = static_cast<unsigned>(std::min<std::int64_t>(more_bytes, 70));
  }

  // The whole block calls it, with the dynamic shared memory of a cache. It calls `update(slice)`
  // for each slice, or once for all cells if few keys would miss.
  template <class Sample, class Rule, class Cell, class Update>
  __device__ void for_each(const Sample* samples, std::int64_t n, Rule bin_of, const Cell* output,
                           Update update) const {
    unsigned cells = cells_;
    if (cells < bin_of.bins) {
      const Misses misses =
          sample_misses<kCacheThreads>(samples, n, bin_of, dynamic_shared<unsigned>());
      if (misses.all - misses.near < least_misses_) cells = bin_of.bins;
    }
    for (unsigned first = 0; first < bin_of.bins; first += cells) {
      if (first > 0) __syncthreads();
      const Slice<Rule> slice{bin_of, first, min(cells, bin_of.bins - first)};
      if (cells < bin_of.bins) prefetch_slice(output + first, slice.bins);
      update(slice);
    }
  }

 private:
  unsigned cells_;             // per slice
  unsigned least_misses_ = 0;  // in percent
};

}  // namespace contend::detail
