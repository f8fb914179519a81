// The kernel that every lock runs: contenders take a lock and update plain data under it.
#pragma once

#include "common/index.cuh"
#include "common/patience.cuh"

namespace contend::bench {

// Plain data. `count` shows any lost update, and `sum` that each section had its own argument.
struct alignas(8) Cell {
  u32 count;
  u32 sum;
};

struct Sections {
  u32 n;
  u32 thread_stride;  // every such thread contends
  SpinLimit limit;
};

// A Lock has `bool run(SpinLimit, section)`, which is false if it gave up.
template <class Lock>
__global__ void run_sections(Lock* lock, Cell* cell, Sections sections) {
  if (threadIdx.x % sections.thread_stride != 0) return;
  const u32 contenders = thread_count() / sections.thread_stride;
  for (u32 i = thread_index() / sections.thread_stride; i < sections.n; i += contenders) {
    const bool ran = lock->run(sections.limit, [=] {
      const Cell before = *cell;
      *cell = {before.count + 1, before.sum + i};
    });
    if (!ran) return;
  }
}

// The yardstick: what a section costs when one atomic can stand for it. `zero` hides from the
// compiler that the address is uniform, so that it does not merge a warp's adds.
static __global__ void count_atomically(Cell* cell, Sections sections, u32 zero) {
  if (threadIdx.x % sections.thread_stride != 0) return;
  const u32 contenders = thread_count() / sections.thread_stride;
  for (u32 i = thread_index() / sections.thread_stride; i < sections.n; i += contenders) {
    atomicAdd(&cell[i & zero].count, 1U);
  }
}

}  // namespace contend::bench
