// One thread, one operation at a time: each needs the result of the one before.
#pragma once

#include <cooperative_groups.h>

#include "common/atomic.cuh"
#include "common/cluster.cuh"
#include "common/patience.cuh"

namespace contend::bench {

// The latency depends on the address, so a chain visits many, a cache line apart or more.
constexpr int kChainCells = 256;
constexpr int kChainLinks = 16;  // at each cell

// A cell starts at 1. Link k, from 1, sees k and leaves k + 1; a load sees and leaves 1. `tie` is
// 0, but is computed from the last result, which costs one logic instruction.
struct LinkByLoad {
  static __device__ u32 run(u32* cell, u32, u32 tie) {
    return *static_cast<volatile u32*>(cell + tie);
  }
};
struct LinkByAdd {
  static __device__ u32 run(u32* cell, u32, u32 tie) { return atomicAdd(cell, tie | 1); }
};
struct LinkByExchange {
  static __device__ u32 run(u32* cell, u32 k, u32 tie) { return atomicExch(cell, tie | (k + 1)); }
};
struct LinkByCas {
  static __device__ u32 run(u32* cell, u32 k, u32 tie) { return atomicCAS(cell, k, tie | (k + 1)); }
};

struct Chain {
  u32* cells;  // in global or pinned host memory; a chain in shared memory copies its own back here
  u32 stride;  // words
  u32 zero;    // also hides from the compiler that the address is uniform
  u32* cycles;  // [cell]: for all its links
  u32* sum;     // of every result
};

template <class Link>
__device__ void follow(u32* cells, u32 stride, const Chain& chain) {
  u32 sum = 0;
  for (int i = 0; i < kChainCells; ++i) {
    u32* cell = cells + i * stride + (threadIdx.x & chain.zero);
    u32 seen = 0;
    const auto start = static_cast<u32>(clock());
#pragma unroll
    for (u32 k = 1; k <= kChainLinks; ++k) sum += seen = Link::run(cell, k, seen & chain.zero);
    // The branch makes the clock wait for the last result.
    if (seen != 0) chain.cycles[i] = static_cast<u32>(clock()) - start;
  }
  *chain.sum = sum;
}

template <class Link>
__global__ void chain_in_global(Chain chain) {
  follow<Link>(chain.cells, chain.stride, chain);
}

// `run(cells)` works on a copy in this block's shared memory. All threads call it.
template <class Run>
__device__ void with_shared_copy(const Chain& chain, bool writes_back, Run run) {
  __shared__ u32 cells[kChainCells];
  cells[threadIdx.x] = chain.cells[threadIdx.x * chain.stride];
  run(cells);
  if (writes_back) chain.cells[threadIdx.x * chain.stride] = cells[threadIdx.x];
}

template <class Link>
__global__ void chain_in_shared(Chain chain) {
  with_shared_copy(chain, true, [&](u32* cells) {
    __syncthreads();
    if (threadIdx.x == 0) follow<Link>(cells, 1, chain);
    __syncthreads();
  });
}

// Block 0 works on block 1's shared memory.
template <class Link>
__global__ void CONTEND_CLUSTER_OF_TWO chain_in_cluster([[maybe_unused]] Chain chain) {
#if __CUDA_ARCH__ >= 900
  const auto cluster = cooperative_groups::this_cluster();
  with_shared_copy(chain, blockIdx.x == 1, [&](u32* cells) {
    cluster.sync();
    if (thread_index() == 0) follow<Link>(cluster.map_shared_rank(cells, 1), 1, chain);
    cluster.sync();
  });
#endif
}

// Other SMs' threads add to random words of a small array, as fast as they can, until the chain
// ends.
struct Background {
  static constexpr int kBits = 20;
  static constexpr int kBurst = 16;  // adds between looks at the flag

  u32* cells;
  Line* stop;  // one per block, so that polling adds no contention
  u64* adds;
  SpinLimit limit;
};

static __global__ void chain_under_load(Chain chain, Background load) {
  if (blockIdx.x == 0) {
    if (threadIdx.x != 0) return;
    follow<LinkByAdd>(chain.cells, chain.stride, chain);
    // Relaxed: the flags carry no data.
    for (u32 block = 1; block < gridDim.x; ++block)
      atomic(load.stop[block].word).store(1, kRelaxed);
    return;
  }
  u32 adds = 0;
  spin_until(load.limit, [&] {
    for (int i = 0; i < Background::kBurst; ++i) {
      atomicAdd(
          load.cells + shuffle_bits(thread_index() + adds++ * thread_count(), Background::kBits),
          1U);
    }
    return atomic(load.stop[blockIdx.x].word).load(kRelaxed) != 0;
  });
  atomicAdd(load.adds, u64{adds});
}

// A store to each cell in turn, with a fence after each. A fence waits for the store before it.
// Only one block works.
template <cuda::memory_order kOrder, cuda::thread_scope kScope>
__global__ void store_and_fence(Chain chain, u32 block) {
  if (blockIdx.x != block) return;
  for (u32 k = 1; k <= kChainLinks; ++k) {
    for (int i = 0; i < kChainCells; ++i) {
      static_cast<volatile u32*>(chain.cells)[i * chain.stride] = k + 1;
      cuda::atomic_thread_fence(kOrder, kScope);
    }
  }
}

}  // namespace contend::bench
