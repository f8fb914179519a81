// Uncontended throughput: each thread owns a few cells and passes over them again and again. One
// thread's operations on one address keep their order, so every result is known.
#pragma once

#include <cooperative_groups.h>

#include "atomics/operations.cuh"
#include "common/cluster.cuh"
#include "contend/detail/shared_memory.cuh"

namespace contend::bench {

constexpr int kPassThreads = 256;
constexpr int kCellsPerThread = 4;
constexpr int kBlockCells = kPassThreads * kCellsPerThread;
constexpr int kPassesUnrolled = 4;

struct Passes {
  int count;
  int bank_ways;  // in shared memory, this many lanes of a warp meet in a bank
  u32* sums;      // for each thread, of the results that it got
};

template <class Operation, bool kUsesResult, class T>
__device__ void pass_over(T* cells, int bank_ways, Passes passes) {
  if constexpr (kCompiledWith<T>) {
    T* own[kCellsPerThread];
#pragma unroll
    for (int i = 0; i < kCellsPerThread; ++i) {
      const int spread = (i * kPassThreads + threadIdx.x) * bank_ways;
      own[i] = cells + spread % kBlockCells + spread / kBlockCells;
    }
    u32 sum = 0;
#pragma unroll kPassesUnrolled
    for (int pass = 0; pass < passes.count; ++pass) {
#pragma unroll
      for (T* cell : own) sum += fold(Operation::run(cell, pass));
    }
    if (kUsesResult) passes.sums[thread_index()] = sum;
  }
}

// `cells` may also be pinned host memory.
template <class Operation, class T, bool kUsesResult>
__global__ void passes_in_global(T* cells, Passes passes) {
  pass_over<Operation, kUsesResult>(cells + blockIdx.x * kBlockCells, 1, passes);
}

template <class T>
__device__ void copy_block_cells(const T* from, T* to) {
  for (int i = threadIdx.x; i < kBlockCells; i += kPassThreads) to[i] = from[i];
}

template <class Operation, class T, bool kUsesResult>
__global__ void passes_in_shared(T* cells, Passes passes) {
  T* shared = detail::dynamic_shared<T>();
  copy_block_cells(cells + blockIdx.x * kBlockCells, shared);
  __syncthreads();
  pass_over<Operation, kUsesResult>(shared, passes.bank_ways, passes);
  __syncthreads();
  copy_block_cells(shared, cells + blockIdx.x * kBlockCells);
}

// Each block works on the shared memory of the other in its cluster.
template <class Operation, class T, bool kUsesResult>
__global__ void CONTEND_CLUSTER_OF_TWO passes_in_cluster([[maybe_unused]] T* cells,
                                                         [[maybe_unused]] Passes passes) {
#if __CUDA_ARCH__ >= 900
  const auto cluster = cooperative_groups::this_cluster();
  T* shared = detail::dynamic_shared<T>();
  copy_block_cells(cells + blockIdx.x * kBlockCells, shared);
  cluster.sync();
  pass_over<Operation, kUsesResult>(cluster.map_shared_rank(shared, cluster.block_rank() ^ 1), 1,
                                    passes);
  cluster.sync();
  copy_block_cells(shared, cells + blockIdx.x * kBlockCells);
#endif
}

}  // namespace contend::bench
