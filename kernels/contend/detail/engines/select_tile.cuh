// What both selections share: a block holds a tile in registers, tests it, and packs what it keeps
// in shared memory, so that the output is written in whole lines.
#pragma once

#include <type_traits>

#include "contend/detail/read.cuh"
#include "contend/detail/rounding.cuh"

namespace contend::detail {

// A warp owns kRows consecutive rows of 32 vectors. This is one thread's part of that.
template <class T, int kThreads_, int kRows>
class SelectTile {
 public:
  static constexpr int kThreads = kThreads_;
  static constexpr int kWarps = kThreads / kWarp;
  // At most 4, so that a row's count fits a byte and one warp scan ranks four rows.
  static constexpr int kPerLoad = sizeof(T) != alignof(T) || sizeof(T) > 8 ? 1
                                  : sizeof(T) == 8                         ? 2
                                                                           : 4;
  static constexpr int kRowItems = kWarp * kPerLoad;
  static constexpr int kWarpItems = kRows * kRowItems;
  static constexpr int kItems = kWarps * kWarpItems;
  static_assert(kRows % 4 == 0 && kRows * kPerLoad <= 32);

  // A warp's kept items. Of a large item it holds only where to find it.
  static constexpr bool kHoldsItems = sizeof(T) <= 16;
  using Held = std::conditional_t<kHoldsItems, T, std::uint16_t>;
  struct Stage {
    alignas(Held) unsigned char bytes[kWarpItems * sizeof(Held)];
    __device__ Held* held() { return reinterpret_cast<Held*>(bytes); }
  };

  // Tiles start on a vector's boundary, so the first may begin before the input does.
  static std::int64_t count(const T* input, std::int64_t n) {
    return ceil_div(n + misalignment<kPerLoad>(input), kItems);
  }

  static __device__ std::int64_t start(const T* input, std::int64_t tile) {
    return tile * kItems - misalignment<kPerLoad>(input);
  }

  // Returns how many the warp keeps.
  template <class Predicate>
  __device__ int load_and_test(const T* input, std::int64_t n, std::int64_t tile, Predicate& keep) {
    const std::int64_t begin = start(input, tile);
    const std::int64_t own = begin + threadIdx.x / kWarp * kWarpItems;
    kept_ = 0;
    if (begin >= 0 && begin + kItems <= n) {
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
        rows_[row] = load_once<kPerLoad>(input + own + offset(row * kPerLoad));
      }
#pragma unroll
      for (int i = 0; i < kRows * kPerLoad; ++i) {
        if (keep(item(i))) kept_ |= 1U << i;
      }
    } else {
#pragma unroll
      for (int i = 0; i < kRows * kPerLoad; ++i) {
        const std::int64_t at = own + offset(i);
        if (at < 0 || at >= n) continue;
        rows_[i / kPerLoad].items[i % kPerLoad] = input[at];
        if (keep(item(i))) kept_ |= 1U << i;
      }
    }
    return warp_sum(static_cast<unsigned>(__popc(kept_)));
  }

  // Packs the warp's kept items into its stage, in order.
  __device__ void pack(Stage& stage) const {
    int row_start = 0;
#pragma unroll
    for (int group = 0; group < kRows; group += 4) {
      unsigned counts = 0;  // a byte a row
#pragma unroll
      for (int row = 0; row < 4; ++row) counts |= __popc(kept_in(group + row)) << (8 * row);
      const unsigned through = warp_inclusive_sum(counts);
      const unsigned totals = __shfl_sync(kAllLanes, through, kWarp - 1);
#pragma unroll
      for (int row = 0; row < 4; ++row) {
        Held* to = stage.held() + row_start + ((through - counts) >> (8 * row) & 0xFF);
#pragma unroll
        for (int i = (group + row) * kPerLoad; i < (group + row + 1) * kPerLoad; ++i) {
          if (kept_ >> i & 1) *to++ = held(i);
        }
        row_start += totals >> (8 * row) & 0xFF;
      }
    }
    __syncwarp();
  }

  // Writes what pack() left of `tile` in this warp's stage.
  static __device__ void write(Stage& stage, int size, const T* input, std::int64_t tile, T* to) {
    // Lanes line up with the output's own alignment, so that a store covers whole sectors.
    for (int i = static_cast<int>(threadIdx.x % kWarp) - misalignment<kWarp>(to); i < size;
         i += kWarp) {
      if (i < 0) continue;
      if constexpr (kHoldsItems) {
        to[i] = stage.held()[i];
      } else {
        to[i] = input[start(input, tile) + threadIdx.x / kWarp * kWarpItems + stage.held()[i]];
      }
    }
    __syncwarp();
  }

 private:
  // Where this thread's i-th item lies among its warp's.
  static __device__ int offset(int i) {
    return i / kPerLoad * kRowItems + threadIdx.x % kWarp * kPerLoad + i % kPerLoad;
  }

  __device__ const T& item(int i) const { return rows_[i / kPerLoad].items[i % kPerLoad]; }
  __device__ unsigned kept_in(int row) const {
    return kept_ >> (row * kPerLoad) & ((1U << kPerLoad) - 1);
  }

  __device__ Held held(int i) const {
    if constexpr (kHoldsItems) {
      return item(i);
    } else {
      return static_cast<Held>(offset(i));
    }
  }

  Vector<T, kPerLoad> rows_[kRows];
  unsigned kept_;
};

}  // namespace contend::detail
