// A block's own sums in shared memory, which it adds to the output once.
//
// Every thread of the block constructs the accumulator, and calls flush(), with the same arguments.
// Both synchronise the block. If a thread has left the kernel by then, the kernel stops with a
// message. In between, any thread may call add(). It ignores values that would lie outside the
// cells.
#pragma once

#include <cstddef>
#include <cstdint>

#include "contend/detail/fail.cuh"
#include "contend/fixed_point.cuh"
#include "contend/warp.cuh"

namespace contend {
namespace detail {

// Shares the indices below `size` among the block, after and before a barrier.
template <class Visit>
__device__ void visit_cells(int size, Visit visit) {
  if (!sync_is_whole_block()) {
    fail("contend::block_accumulator",
         "a thread left the kernel early, but every thread of the block must reach flush()");
  }
  for (int i = rank_in_block(); i < size; i += threads_in_block()) visit(i);
  __syncthreads();
}

__device__ inline bool is_below(std::int64_t index, int size) { return index >= 0 && index < size; }

// Whether a + b passed the range of a signed integer of their size.
template <class Word>
__device__ bool sum_wraps(Word a, Word b) {
  return static_cast<std::make_signed_t<Word>>((a ^ (a + b)) & (b ^ (a + b))) < 0;
}

}  // namespace detail

// For 32- or 64-bit integers, float or double.
template <class T>
class block_accumulator {
  static_assert(detail::kCanAdd<T> && !detail::kIsHalf<T>,
                "the cells are 32- or 64-bit integers, float, double or fixed_sum");

 public:
  // Clears `size` cells of shared memory.
  __device__ block_accumulator(T* cells, int size) : cells_(cells), size_(size) {
    detail::visit_cells(size_, [&](int i) { cells_[i] = 0; });
  }

  __device__ void add(std::int64_t index, T value) const {
    if (detail::is_below(index, size_)) warp_add(cells_ + index, value);
  }

  // Adds values[i] to the cell at index + i.
  template <std::size_t N>
  __device__ void add(std::int64_t index, const T (&values)[N]) const {
    if (detail::is_below(index, size_ - int{N} + 1)) return warp_add(cells_ + index, values);
#pragma unroll
    for (int i = 0; i < int{N}; ++i) {
      if (detail::is_below(index + i, size_))
        detail::atomic_add(cells_ + index + i, detail::to_sum(values[i]));
    }
  }

  // Adds each cell to output[i] atomically, and clears it.
  __device__ void flush(T* output) const {
    detail::visit_cells(size_, [&](int i) {
      if (cells_[i] != 0) detail::atomic_add(output + i, detail::to_sum(cells_[i]));
      cells_[i] = 0;
    });
  }

 private:
  T* cells_;
  int size_;
};

// Sums floats in fixed point. Shared memory adds 32-bit integers in hardware, but floats by a loop
// that retries after each collision, so this is faster where some cells are hot.
template <>
class block_accumulator<fixed_sum> {
 public:
  __device__ block_accumulator(fixed_sum* cells, int size, fixed_point scale)
      : low_(reinterpret_cast<unsigned*>(cells)), high_(low_ + size), size_(size), scale_(scale) {
    detail::visit_cells(size_, [&](int i) { low_[i] = high_[i] = 0; });
  }

  template <class Size>
  __device__ block_accumulator(fixed_sum*, Size) : scale_(0) {
    static_assert(sizeof(Size) == 0,
                  "cells of fixed_sum need a third argument: fixed_point(bound)");
  }

  __device__ void add(std::int64_t index, float value) const {
    if (!detail::is_below(index, size_)) return;
    if (scale_.allows(value)) return add_allowed<1>(index, &value);
    atomicOr(high_ + index, 1);
  }

  template <std::size_t N>
  __device__ void add(std::int64_t index, const float (&values)[N]) const {
    bool allowed = detail::is_below(index, size_ - int{N} + 1);
#pragma unroll
    for (const float value : values) allowed &= scale_.allows(value);
    if (allowed) return add_allowed<N>(index, values);
#pragma unroll
    for (int i = 0; i < int{N}; ++i) add(index + i, values[i]);
  }

  // Every block must use the same scale for one output.
  __device__ void flush(fixed_sum* output) const {
    using Word = unsigned long long;
    detail::visit_cells(size_, [&](int i) {
      const Word amount = (Word{high_[i] & ~1U} << 32) + 2 * Word(static_cast<int>(low_[i]));
      auto* total = reinterpret_cast<Word*>(&output[i].bits);
      const bool wrapped = amount != 0 && detail::sum_wraps(atomicAdd(total, amount), amount);
      if (wrapped || (high_[i] & 1) != 0) atomicOr(total, 1);
      low_[i] = high_[i] = 0;
    });
  }

 private:
  static constexpr int kMostHigh = 1 << 30;

  // All the adds start before it waits for the result of any.
  template <int N>
  __device__ void add_allowed(int index, const float* values) const {
    int units[N];
    unsigned before[N];
#pragma unroll
    for (int i = 0; i < N; ++i) {
      units[i] = scale_.units_of(values[i]);
      before[i] = atomicAdd(low_ + index + i, units[i]);
    }
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (!detail::sum_wraps<unsigned>(before[i], units[i])) continue;
      const int carries = static_cast<int>(atomicAdd(high_ + index + i, units[i] < 0 ? -2 : 2));
      if (carries <= -kMostHigh || carries >= kMostHigh) atomicOr(high_ + index + i, 1);
    }
  }

  // A cell is two signed words, in separate arrays so that the low ones use all the banks. The high
  // word is twice the net number of times that the low one wrapped, plus 1 after an overflow.
  unsigned* low_;
  unsigned* high_;
  int size_;
  fixed_point scale_;
};

__device__ block_accumulator(fixed_sum*, int, fixed_point)->block_accumulator<fixed_sum>;

}  // namespace contend
