// The steps between grid barriers: each block posts the step's number as plain data, and after the
// barrier reads another block's.
#pragma once

#include "common/atomic.cuh"
#include "common/patience.cuh"

namespace contend::bench {

constexpr int kBarrierThreads = 256;

struct Steps {
  u32 n;
  Line* posts;       // [step % 2][block]
  u32* right_reads;  // [block]
  SpinLimit limit;

  // Not the thread that arrives at the barrier, so that the barrier must order the whole block.
  __device__ bool is_poster() const { return threadIdx.x == blockDim.x - 1; }
  __device__ void post(u32 step) const { posts[step % 2 * gridDim.x + blockIdx.x].word = step; }
  __device__ u32 read(u32 step) const {
    return posts[step % 2 * gridDim.x + (blockIdx.x + 7 * step) % gridDim.x].word;
  }
};

// `sync(step)` is false if it gave up. A read is checked one step later, so that no step waits for
// it.
template <class Sync>
__device__ void take_steps(const Steps& steps, Sync sync) {
  u32 right = 0;
  u32 seen = ~0U;
  for (u32 step = 1; step <= steps.n; ++step) {
    if (steps.is_poster()) steps.post(step);
    if (!sync(step)) return;
    right += seen == step - 1;
    if (steps.is_poster()) seen = steps.read(step);
  }
  if (steps.is_poster()) steps.right_reads[blockIdx.x] = right + (seen == steps.n);
}

}  // namespace contend::bench
