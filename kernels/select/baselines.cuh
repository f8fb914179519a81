// The usual ways to keep some of an array's items.
#pragma once

#include "common/index.cuh"
#include "contend/detail/read.cuh"
#include "contend/warp.cuh"

namespace contend::bench {

// An atomic for each kept item, as written. The compiler merges those of a warp, since it sees one
// address. It wins while so few are kept that the counter is not the bottleneck.
template <class Keep>
__global__ void append_each(const u32* input, i64 n, u32* output, u64* count, Keep keep) {
  detail::read_items(input, n, [&](u32 item) {
    if (keep(item)) output[atomicAdd(count, 1ULL)] = item;
  });
}

// The same merging, written explicitly. It also works where the compiler cannot see that the lanes
// share a counter.
template <class Keep>
__global__ void append_by_warp(const u32* input, i64 n, u32* output, u64* count, Keep keep) {
  detail::read_items(input, n, [&](u32 item) {
    if (keep(item)) warp_append(output, n, count, item);
  });
}

// The appending kernels' threads each read this many items.
constexpr int kAppendItems = detail::kLoadsInFlight * detail::kItemsPerLoad<u32>;
constexpr int kAppendThreads = 256;

// A block gathers its items in shared memory and reserves space for all of them with one atomic. It
// wins over the two above as soon as the counter is their bottleneck.
template <class Keep>
__global__ void append_by_block(const u32* input, i64 n, u32* output, u64* count, Keep keep) {
  // A thread reads its vectors, and at most a vector's worth of the input's ragged ends.
  __shared__ u32 gathered[kAppendThreads * (kAppendItems + 4)];
  __shared__ u32 size;
  __shared__ u64 start;
  if (threadIdx.x == 0) size = 0;
  __syncthreads();
  detail::read_items(input, n, [&](u32 item) {
    if (keep(item)) gathered[atomicAdd(&size, 1U)] = item;
  });
  __syncthreads();
  if (size == 0) return;
  if (threadIdx.x == 0) start = atomicAdd(count, u64{size});
  __syncthreads();
  for (u32 i = threadIdx.x; i < size; i += blockDim.x) output[start + i] = gathered[i];
}

// Flags, a scan over them, and a scatter: no contention and a stable order, for three passes. Both
// kernels take four items per thread, so `vectors` is a quarter of the items.
template <class Keep>
__global__ void flag_kept(const uint4* input, i64 vectors, uint4* flags, Keep keep) {
  const i64 i = thread_index();
  if (i >= vectors) return;
  const uint4 items = input[i];
  flags[i] = {keep(items.x), keep(items.y), keep(items.z), keep(items.w)};
}

// `kept_through` is the inclusive scan of the flags, so it steps up at each kept item.
static __global__ void scatter_kept(const uint4* input, i64 vectors, const uint4* kept_through,
                                    u32* output, u64* count) {
  const i64 i = thread_index();
  if (i >= vectors) return;
  const u32 before = i == 0 ? 0 : kept_through[i - 1].w;
  const uint4 through = kept_through[i];
  if (i == vectors - 1) *count = through.w;
  if (through.w == before) return;
  const uint4 items = input[i];
  if (through.x != before) output[before] = items.x;
  if (through.y != through.x) output[through.x] = items.y;
  if (through.z != through.y) output[through.y] = items.z;
  if (through.w != through.z) output[through.z] = items.w;
}

}  // namespace contend::bench
