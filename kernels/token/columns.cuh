// The same sums on a matrix of many rows, stored column by column, with and without waiting.
#pragma once

#include "common/atomic.cuh"
#include "common/patience.cuh"

namespace contend::bench {

struct Matrix {
  u32* cells;
  u32 rows;
  u32 columns;

  __device__ u32& at(u32 row, u32 y) const { return cells[y * rows + row]; }
  __device__ void add_left(u32 row, u32 y) const {
    if (y > 0) at(row, y) += at(row, y - 1);
  }
};

constexpr int kColumnThreads = 1024;

// One block per column, which passes on `chunk` rows at a time. With one chunk, that is passing a
// token. With several it is a pipeline, and many columns are under way at once.
static __global__ void sum_by_chunks(Matrix matrix, u32 chunk, Line* rows_done, SpinLimit limit) {
  for (u32 y = blockIdx.x; y < matrix.columns; y += gridDim.x) {
    for (u32 begin = 0; begin < matrix.rows; begin += chunk) {
      const u32 end = min(begin + chunk, matrix.rows);
      const auto ready = [&] { return atomic(rows_done[y - 1].word).load(kAcquire) >= end; };
      // __syncthreads extends thread 0's acquire and release to the block.
      if (!__syncthreads_and(threadIdx.x != 0 || y == 0 || spin_until(limit, ready))) return;
      for (u32 row = begin + threadIdx.x; row < end; row += blockDim.x) matrix.add_left(row, y);
      __syncthreads();
      if (threadIdx.x == 0) atomic(rows_done[y].word).store(end, kRelease);
    }
  }
}

// One launch per column: the stream does the waiting, and the whole GPU works on each column.
static __global__ void sum_one_column(Matrix matrix, u32 y) {
  if (thread_index() < matrix.rows) matrix.add_left(thread_index(), y);
}

// Addition is associative, so a scan (prefix sum) needs no waiting. A block takes 32 rows; each
// warp totals a span of columns, and then adds the totals of the spans before it.
static __global__ void sum_by_scan(Matrix matrix) {
  constexpr u32 kSpans = kColumnThreads / 32;
  __shared__ u32 totals[kSpans][32];
  const u32 lane = threadIdx.x % 32;
  const u32 span = threadIdx.x / 32;
  const u32 row = blockIdx.x * 32 + lane;
  const u32 begin = matrix.columns * span / kSpans;
  const u32 end = row < matrix.rows ? matrix.columns * (span + 1) / kSpans : begin;
  u32 sum = 0;
  for (u32 y = begin; y < end; ++y) sum += matrix.at(row, y);
  totals[span][lane] = sum;
  __syncthreads();
  sum = 0;
  for (u32 before = 0; before < span; ++before) sum += totals[before][lane];
  for (u32 y = begin; y < end; ++y) matrix.at(row, y) = sum += matrix.at(row, y);
}

}  // namespace contend::bench
