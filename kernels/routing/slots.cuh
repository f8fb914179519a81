// Routing in a mixture of experts. Each token has chosen K experts, and takes a slot in the list of
// each. A counter per expert hands the slots out, so the kernel needs the result of every atomic.
#pragma once

#include <cooperative_groups.h>

#include "common/index.cuh"
#include "contend/block_reserve.cuh"
#include "contend/detail/shared_memory.cuh"

namespace contend::bench {

constexpr int kRoutingThreads = 256;

struct Routes {
  const int* choices;  // [K][token]
  int* slots;          // the same, for the slot that each choice got
  int* counts;         // [expert]
  int* lists;          // [expert][slot], of tokens
  const int* planned;  // slots that the host worked out, for the kernel with no atomics
  int experts;
  int capacity;  // of a list
};

// A thread per token, in whole blocks.
template <int K, class Reserve>
__global__ void __launch_bounds__(kRoutingThreads) route_tokens(Routes routes) {
  const int token = thread_index();
  const int tokens = thread_count();
  int chosen[K];
  int slots[K];
#pragma unroll
  for (int k = 0; k < K; ++k) chosen[k] = routes.choices[k * tokens + token];
  Reserve{}(routes, chosen, slots);
#pragma unroll
  for (int k = 0; k < K; ++k) {
    routes.slots[k * tokens + token] = slots[k];
    routes.lists[chosen[k] * i64{routes.capacity} + slots[k]] = token;
  }
}

template <class ReserveOne>
struct OneAtATime {
  template <int K>
  __device__ void operator()(const Routes& routes, const int (&chosen)[K], int (&slots)[K]) const {
#pragma unroll
    for (int k = 0; k < K; ++k) slots[k] = ReserveOne{}(routes.counts + chosen[k], chosen[k]);
  }
};

struct SlotByAtomic {
  __device__ int operator()(int* count, int /*expert*/) const { return atomicAdd(count, 1); }
};

// Warp aggregation. It wins only where a warp has few experts to choose from.
struct SlotByPartition {
  __device__ int operator()(int* count, int expert) const {
    namespace cg = cooperative_groups;
    const auto peers = cg::labeled_partition(cg::coalesced_threads(), expert);
    int start = 0;
    if (peers.thread_rank() == 0) start = atomicAdd(count, int(peers.size()));
    return peers.shfl(start, 0) + peers.thread_rank();
  }
};

struct SlotByWarpReserve {
  __device__ int operator()(int* count, int /*expert*/) const { return warp_reserve(count); }
};

// The block counts in shared memory, and then takes each expert's slots with one atomic.
struct SlotsByBlock {
  template <int K>
  __device__ void operator()(const Routes& routes, const int (&chosen)[K], int (&slots)[K]) const {
    int* own = detail::dynamic_shared<int>();
    for (int i = threadIdx.x; i < routes.experts; i += kRoutingThreads) own[i] = 0;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < K; ++k) slots[k] = atomicAdd(own + chosen[k], 1);
    __syncthreads();
    for (int i = threadIdx.x; i < routes.experts; i += kRoutingThreads) {
      if (own[i] != 0) own[i] = atomicAdd(routes.counts + i, own[i]);
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < K; ++k) slots[k] += own[chosen[k]];
  }
};

struct SlotsByBlockReserve {
  template <int K>
  __device__ void operator()(const Routes& routes, const int (&chosen)[K], int (&slots)[K]) const {
    block_reserve(routes.counts, chosen, slots);
  }
};

struct SlotsAsPlanned {
  template <int K>
  __device__ void operator()(const Routes& routes, const int (&)[K], int (&slots)[K]) const {
#pragma unroll
    for (int k = 0; k < K; ++k) slots[k] = routes.planned[k * thread_count() + thread_index()];
  }
};

}  // namespace contend::bench
