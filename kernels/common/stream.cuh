// The ceiling, or bandwidth limit, of a memory-bound job: it only reads the input once and writes
// the output once.
#pragma once

#include "common/index.cuh"
#include "contend/detail/read.cuh"

namespace contend::bench {

constexpr int kStreamThreads = 256;
constexpr int kStreamTile = kStreamThreads * detail::kLoadsInFlight;  // 16-byte vectors
// Warps add what they read to these, a cache line apart, which proves that they read it.
constexpr int kStreamSums = 1024;
constexpr int kStreamSumStride = 32;

// A block reads one tile and writes its share of the output, so reads and writes interleave.
// Output vector i is filled with i.
static __global__ void stream_tiles(const uint4* input, i64 input_size, uint4* output,
                                    i64 output_size, i64 output_per_tile, u32* sums) {
  u32 sum = 0;
#pragma unroll
  for (int row = 0; row < detail::kLoadsInFlight; ++row) {
    const i64 i = blockIdx.x * i64{kStreamTile} + row * kStreamThreads + threadIdx.x;
    const uint4 word = i < input_size ? __ldcs(input + i) : uint4{};
    sum += word.x + word.y + word.z + word.w;
  }
  const i64 end = min(output_size, (blockIdx.x + 1) * output_per_tile);
  for (i64 i = blockIdx.x * output_per_tile + threadIdx.x; i < end; i += kStreamThreads) {
    const u32 mark = static_cast<u32>(i);
    output[i] = {mark, mark, mark, mark};
  }
  sum = detail::warp_sum(sum);
  const i64 slot = thread_index() / detail::kWarp % kStreamSums;
  if (detail::lane_id() == 0) atomicAdd(sums + slot * kStreamSumStride, sum);
}

}  // namespace contend::bench
