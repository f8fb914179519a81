// The usual ways to keep some of an array's items. Each runs a thread an item.
#pragma once

#include "common/index.cuh"

namespace contend::bench {

// An atomic for each kept item, as written. The compiler merges those of a warp, since it sees one
// address. It wins while so few are kept that the counter is not the bottleneck.
template <class Keep>
__global__ void append_each(const u32* input, i64 n, u32* output, u64* count, Keep keep) {
  const i64 i = thread_index();
  if (i < n && keep(input[i])) output[atomicAdd(count, 1ULL)] = input[i];
}

// Flags, a scan over them, and a scatter: no contention and a stable order, for three passes.
template <class Keep>
__global__ void flag_kept(const u32* input, i64 n, u32* flags, Keep keep) {
  const i64 i = thread_index();
  if (i < n) flags[i] = keep(input[i]) ? 1 : 0;
}

// `kept_through` is the inclusive scan of the flags, so it steps up at each kept item.
static __global__ void scatter_kept(const u32* input, i64 n, const u32* kept_through, u32* output,
                                    u64* count) {
  const i64 i = thread_index();
  if (i >= n) return;
  const u32 before = i == 0 ? 0 : kept_through[i - 1];
  if (kept_through[i] != before) output[before] = input[i];
  if (i == n - 1) *count = kept_through[i];
}

}  // namespace contend::bench
