// Every thread adds its values, which stand for errors, to three shared sums.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cuda/semaphore>

#include "contend/detail/read.cuh"
#include "reduce/figures.cuh"

namespace contend::bench {

struct FiguresOf {
  __host__ __device__ Figures operator()(float error) const {
    return {fabsf(error), double{error} * error, 1};
  }
  __host__ __device__ Figures operator()(float4 errors) const {
    return ((*this)(errors.x) + (*this)(errors.y)) + ((*this)(errors.z) + (*this)(errors.w));
  }
};

// Relaxed: the figures are read only after the kernel.
__device__ inline void add_atomically(Figures* total, const Figures& part) {
  atomicAdd(&total->absolute, part.absolute);
  atomicAdd(&total->squared, part.squared);
  atomicAdd(&total->count, part.count);
}

using FiguresLock = cuda::binary_semaphore<cuda::thread_scope_device>;

// A lock, as CPU code often uses. It keeps the three sums consistent with each other, which is not
// needed, because nothing reads them until the end.
static __global__ void add_under_semaphore(const float* errors, i64 n, Figures* total,
                                           FiguresLock* lock) {
  if (thread_index() >= n) return;
  const Figures own = FiguresOf{}(errors[thread_index()]);
  lock->acquire();
  *total = *total + own;
  lock->release();
}

// No lock, but every thread still queues at one cache line.
static __global__ void add_by_thread(const float* errors, i64 n, Figures* total) {
  if (thread_index() < n) add_atomically(total, FiguresOf{}(errors[thread_index()]));
}

// Sums within the warp by shuffles first, which needs 32 times fewer atomics.
static __global__ void add_by_warp(const float* errors, i64 n, Figures* total) {
  using detail::warp_sum;
  const Figures own = thread_index() < n ? FiguresOf{}(errors[thread_index()]) : Figures{};
  const Figures sum{warp_sum(own.absolute), warp_sum(own.squared), warp_sum(own.count)};
  if (detail::lane_id() == 0) add_atomically(total, sum);
}

constexpr int kReduceThreads = 512;

// Each thread sums many errors, and each block sums its threads, so the atomics' cost is
// negligible.
static __global__ void add_by_block(const float* errors, i64 n, Figures* total) {
  using BlockReduce = cub::BlockReduce<Figures, kReduceThreads>;
  __shared__ BlockReduce::TempStorage storage;
  Figures own{};
  detail::read_items(errors, n, [&](float error) { own = own + FiguresOf{}(error); });
  const Figures sum = BlockReduce(storage).Sum(own);
  if (threadIdx.x == 0) add_atomically(total, sum);
}

}  // namespace contend::bench
