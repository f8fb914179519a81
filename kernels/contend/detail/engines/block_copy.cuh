// Sizing, clearing and flushing a block's copy of some bins in shared memory.
#pragma once

#include "contend/detail/engines/banks.cuh"
#include "contend/detail/shared_memory.cuh"
#include "contend/detail/warp.cuh"

namespace contend::detail {

constexpr int kCopyThreads = 1024;

// These two are for a table that is spread over the banks.
constexpr std::size_t shared_words_bytes(std::int64_t words) {
  return whole_bank_rows(words) * sizeof(unsigned);
}

__device__ inline void clear_shared(unsigned* words, unsigned size) {
  fill_shared(words, whole_bank_rows(size) * sizeof(unsigned), 0);
  __syncthreads();
}

// Leaves zero in its place.
template <class T>
__device__ T take(T& total) {
  const T taken = total;
  total = 0;
  return taken;
}

// For a bin that has a `row` of copies, a power of two of them. Each bin starts at its own column,
// to keep the banks apart.
template <class Op, class T>
__device__ T total_of_columns(const T* row, unsigned columns, unsigned bin) {
  T total = 0;
  for (unsigned i = 0; i < columns; ++i) total = Op{}(total, row[(bin + i) & (columns - 1)]);
  return total;
}

// A block of kCopyThreads calls `add(bin, total)` for each bin whose `read(bin)` is not zero. Each
// block starts somewhere else, so that blocks which flush at the same time do not queue at the same
// cache lines.
template <class Read, class Add>
__device__ void flush_staggered(unsigned bins, Read read, Add add) {
  // Their reads overlap, and their addresses are constant offsets from one.
  constexpr int kBatch = 4;
  const unsigned start = bins / kWarp * blockIdx.x / gridDim.x * kWarp;
  unsigned bin = start + threadIdx.x;
#pragma unroll 1
  for (int lap = 0; lap < 2; ++lap, bin -= bins) {
    const unsigned end = lap == 0 ? bins : start;
    for (; bin + (kBatch - 1) * kCopyThreads < end; bin += kBatch * kCopyThreads) {
      decltype(read(bin)) totals[kBatch];
#pragma unroll
      for (int i = 0; i < kBatch; ++i) totals[i] = read(std::size_t{bin} + i * kCopyThreads);
#pragma unroll
      for (int i = 0; i < kBatch; ++i) {
        if (totals[i] != 0) add(std::size_t{bin} + i * kCopyThreads, totals[i]);
      }
    }
#pragma unroll 1
    for (; bin < end; bin += kCopyThreads) {
      if (const auto total = read(bin); total != 0) add(bin, total);
    }
  }
}

}  // namespace contend::detail
