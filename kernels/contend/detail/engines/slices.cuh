// An atomic on a cell that is not in the L2 cache takes several times as long. So a large output is
// updated one slice at a time, although the keys must then be read once per slice.
#pragma once

#include "contend/detail/core/bins.cuh"
#include "contend/detail/rounding.cuh"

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

// It applies only if the sample finds `least_strays` or more.
struct Slicing {
  // Of each slice but the last.
  __host__ __device__ unsigned bins_of(unsigned all) const {
    return static_cast<unsigned>(ceil_div(all, slices * kWarp) * kWarp);
  }

  unsigned slices = 1;
  unsigned least_strays = 0;
};

// The grid brings a slice into the L2 cache, which is quicker than an atomic's miss per sector.
template <class Cell>
__device__ void prefetch_slice(const Cell* cells, unsigned size) {
  constexpr int kPart = 16384 / sizeof(Cell);
  for (unsigned part = blockIdx.x; part < size / kPart; part += gridDim.x) {
    prefetch_tile(cells, size, part * kPart, kPart);
  }
}

}  // namespace contend::detail
