// Small facts and sums of a warp.
#pragma once

#include <cstdint>

namespace contend::detail {

constexpr int kWarpBits = 5;
constexpr int kWarp = 1 << kWarpBits;
constexpr unsigned kAllLanes = 0xFFFFFFFFU;

// From the hardware, so that it holds for blocks of any dimensions.
__device__ inline int lane_id() {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

__device__ inline int rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ inline int threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }

// __syncthreads(), which also tells whether every thread of the block is still in the kernel.
__device__ inline bool sync_is_whole_block() {
  return __syncthreads_count(1) == threads_in_block();
}

// How many of `lanes` are below this one.
__device__ inline int rank_in(unsigned lanes) { return __popc(lanes & ((1U << lane_id()) - 1)); }

__device__ inline int first_lane(unsigned lanes) { return __ffs(static_cast<int>(lanes)) - 1; }

__device__ inline int last_lane(unsigned lanes) { return 31 - __clz(static_cast<int>(lanes)); }

// Those of the `active` lanes that pass the same address.
__device__ inline unsigned lanes_sharing(unsigned active, const void* address) {
  return __match_any_sync(active, reinterpret_cast<std::uintptr_t>(address));
}

struct Plus {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

// The values of all 32 lanes combined, in each of them.
template <class T, class Combine>
__device__ T warp_combine(T value, Combine combine) {
  for (int step = kWarp / 2; step > 0; step /= 2)
    value = combine(value, __shfl_xor_sync(kAllLanes, value, step));
  return value;
}

template <class T>
__device__ T warp_sum(T value) {
  return warp_combine(value, Plus{});
}

#if __CUDA_ARCH__ >= 800
__device__ inline unsigned warp_sum(unsigned value) { return __reduce_add_sync(kAllLanes, value); }
#endif

// The `active` lanes call it together. The first of each group of `peers` gets the group's total.
// With kSkips, they vote on leaving out steps. That pays only where the warp is seldom divergent:
// in divergent code the compiler checks the mask again after each branch, which is slow.
template <bool kSkips = true, class T, class Combine = Plus>
__device__ T total_at_first_peer(unsigned active, unsigned peers, T value, Combine combine = {}) {
  // Each lane points at its next peer. A step takes in that peer's total and its pointer.
  int next = first_lane(peers & (~1U << lane_id()));
  for (int step = 0; kSkips ? __any_sync(active, next >= 0) : step < kWarpBits; ++step) {
    const int source = next >= 0 ? next : lane_id();
    const T further = __shfl_sync(active, value, source);
    if (next >= 0) value = combine(value, further);
    if (kSkips || step + 1 < kWarpBits) next = __shfl_sync(active, next, source);
  }
  return value;
}

// The `active` lanes call it together. Each gets the sum over those of its `peers` that are below
// it.
template <class T>
__device__ T sum_of_peers_below(unsigned active, unsigned peers, T value) {
  T sum = value;
  int previous = last_lane(peers & ((1U << lane_id()) - 1));
  while (__any_sync(active, previous >= 0)) {
    const int source = previous >= 0 ? previous : lane_id();
    const T further = __shfl_sync(active, sum, source);
    if (previous >= 0) sum += further;
    previous = __shfl_sync(active, previous, source);
  }
  return sum - value;
}

// The sum over this lane and those below it. All 32 lanes call it.
template <class T>
__device__ T warp_inclusive_sum(T value) {
  const int lane = lane_id();
  for (int step = 1; step < kWarp; step *= 2) {
    const T below = __shfl_up_sync(kAllLanes, value, step);
    if (lane >= step) value += below;
  }
  return value;
}

// The sum over the threads before this one, in a block of whole warps. `all` gets the sum over the
// block. `warp_sums` is a word of shared memory for each warp. A barrier must lie between two
// calls.
template <int kWarps>
__device__ unsigned sum_of_earlier_threads(unsigned value, unsigned (&warp_sums)[kWarps],
                                           unsigned& all) {
  const unsigned lane = threadIdx.x % kWarp;
  const unsigned warp = threadIdx.x / kWarp;
  const unsigned through = warp_inclusive_sum(value);
  if (lane == kWarp - 1) warp_sums[warp] = through;
  __syncthreads();
  const unsigned sum = lane < kWarps ? warp_sums[lane] : 0;
  all = warp_sum(sum);
  return through - value + warp_sum(lane < warp ? sum : 0);
}

}  // namespace contend::detail
