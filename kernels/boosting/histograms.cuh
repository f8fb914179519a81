// The histograms of gradient boosting. Each row of a table adds its gradient and its hessian to one
// bin of every feature. A block takes 16 features, and each of its lanes one feature of a row.
#pragma once

#include "common/index.cuh"
#include "contend/block_accumulator.cuh"
#include "contend/detail/shared_memory.cuh"

namespace contend::bench {

constexpr int kFeatures = 32;
constexpr int kFeatureBins = 256;
constexpr int kGroupFeatures = 16;  // their sums in fixed point fill the 64 KiB of sm_75
constexpr int kFeatureGroups = kFeatures / kGroupFeatures;
constexpr int kGroupSums = kGroupFeatures * kFeatureBins * 2;
constexpr int kBoostingThreads = 1024;
constexpr float kGradientBound = 1;  // as for the logistic loss

struct Table {
  const u8* bins;  // [group][row][feature in the group]
  const float2* gradients;
  u32 rows;
};

// A bin's features lie side by side, so that a warp's lanes use different banks of shared memory.
__device__ inline u32 first_sum_in_group(u32 feature, u32 bin) {
  return (bin * kGroupFeatures + feature) * 2;
}

// `Sums` adds to the histograms of one group. The number of blocks is a multiple of the groups.
template <class Sums>
__global__ void __launch_bounds__(kBoostingThreads)
    build_histograms(Table table, typename Sums::Cell* output) {
  const u32 group = blockIdx.x % kFeatureGroups;
  const u32 size = table.rows * kGroupFeatures;
  const u8* bins = table.bins + group * size;
  const u32 feature = threadIdx.x % kGroupFeatures;
  const u32 stride = gridDim.x / kFeatureGroups * kBoostingThreads;
  Sums sums{output + group * kGroupSums};
  constexpr int kInFlight = 4;
  for (u32 first = blockIdx.x / kFeatureGroups * kBoostingThreads + threadIdx.x; first < size;
       first += kInFlight * stride) {
    u32 bin[kInFlight];
    float2 pair[kInFlight];
#pragma unroll
    for (int k = 0; k < kInFlight; ++k) {
      const u32 i = min(first + k * stride, size - 1);
      bin[k] = bins[i];
      pair[k] = table.gradients[i / kGroupFeatures];
    }
#pragma unroll
    for (int k = 0; k < kInFlight; ++k) {
      if (first + k * stride < size)
        sums.add(first_sum_in_group(feature, bin[k]), {pair[k].x, pair[k].y});
    }
  }
  sums.flush();
}

template <class Visit>
__device__ void for_each_sum(Visit visit) {
  __syncthreads();
  for (int i = threadIdx.x; i < kGroupSums; i += kBoostingThreads) visit(i);
  __syncthreads();
}

struct SumsInGlobal {
  using Cell = float;
  float* output;

  __device__ void add(u32 index, const float (&pair)[2]) const {
    for (int i = 0; i < 2; ++i) atomicAdd(output + index + i, pair[i]);
  }
  __device__ void flush() const {}
};

// A copy per block. A float add in shared memory is a loop, which retries after each collision.
template <bool kByWarp>
struct SumsInShared {
  using Cell = float;
  float* output;
  float* copy = detail::dynamic_shared<float>();

  __device__ explicit SumsInShared(float* output) : output(output) {
    for_each_sum([&](int i) { copy[i] = 0; });
  }
  __device__ void add(u32 index, const float (&pair)[2]) const {
    for (int i = 0; i < 2; ++i) {
      if constexpr (kByWarp) {
        warp_add(copy + index + i, pair[i]);
      } else {
        atomicAdd(copy + index + i, pair[i]);
      }
    }
  }
  __device__ void flush() const {
    for_each_sum([&](int i) { atomicAdd(output + i, copy[i]); });
  }
};

// 64-bit fixed point, as two 32-bit words, whose adds need no loop. It wins where bins are hot.
// Nothing here notices an overflow.
struct SumsInTwoWords {
  using Cell = long long;
  static constexpr float kScale = 0x1p29F / kGradientBound;
  long long* output;
  u32* low = detail::dynamic_shared<u32>();
  u32* high = low + kGroupSums;

  __device__ explicit SumsInTwoWords(long long* output) : output(output) {
    for_each_sum([&](int i) { low[i] = high[i] = 0; });
  }
  __device__ void add(u32 index, const float (&pair)[2]) const {
    for (int i = 0; i < 2; ++i) {
      const int units = __float2int_rn(pair[i] * kScale);
      const u32 before = atomicAdd(low + index + i, units);
      const int carry = (before + units < before) - (units < 0);
      if (carry != 0) atomicAdd(high + index + i, carry);
    }
  }
  __device__ void flush() const {
    for_each_sum(
        [&](int i) { atomicAdd(reinterpret_cast<u64*>(output + i), u64{high[i]} << 32 | low[i]); });
  }
  __device__ static float value_of(long long sum) { return sum / kScale; }
};

template <class T>
struct SumsInAccumulator {
  using Cell = T;
  T* output;
  block_accumulator<T> accumulator = make(detail::dynamic_shared<T>());

  __device__ static block_accumulator<float> make(float* cells) { return {cells, kGroupSums}; }
  __device__ static block_accumulator<fixed_sum> make(fixed_sum* cells) {
    return {cells, kGroupSums, fixed_point(kGradientBound)};
  }
  __device__ void add(u32 index, const float (&pair)[2]) const { accumulator.add(index, pair); }
  __device__ void flush() const { accumulator.flush(output); }
  __device__ static float value_of(fixed_sum sum) {
    return fixed_point(kGradientBound).value_of(sum);
  }
};

// No atomics. Each thread stores a checksum of its indices and values, so that it has to read them.
struct SumsInRegister {
  using Cell = u32;
  u32* output;
  u32 checksum = 0;

  __device__ static u32 term(u32 index, const float (&pair)[2]) {
    return index ^ __float_as_uint(pair[0]) ^ __float_as_uint(pair[1]) >> 8;
  }
  __device__ void add(u32 index, const float (&pair)[2]) { checksum += term(index, pair); }
  __device__ void flush() const {
    u32* first_groups = output - blockIdx.x % kFeatureGroups * kGroupSums;
    first_groups[thread_index()] = checksum;
  }
};

}  // namespace contend::bench
