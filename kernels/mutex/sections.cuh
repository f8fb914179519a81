// The kernels that every lock runs: contenders take a lock and update plain data under it.
#pragma once

#include "common/atomic.cuh"
#include "common/patience.cuh"

namespace contend::bench {

// Plain data. `count` shows any lost update, and `sum` that each section had its own argument.
struct alignas(8) Cell {
  u32 count;
  u32 sum;
};

// From asking for the lock to having released it, in cycles, over one contender's sections.
struct Waits {
  float sum;
  float squares;
  float longest;

  __device__ Waits with(float waited) const {
    return {sum + waited, squares + waited * waited, fmaxf(longest, waited)};
  }
};

struct Sections {
  u32 n;
  u32 thread_stride;  // every such thread contends
  u32 locks;
  u32 work;
  u32 zero;  // ties the work to the data in a way that the compiler cannot undo
  Waits* waits;
  Line* nodes;  // two per thread, for a queue lock
  SpinLimit limit;

  __host__ __device__ u32 lock_of(u32 i) const {
    constexpr u64 kSeed = 6;
    return locks == 1 ? 0 : random_below(kSeed, i, locks);
  }
  __device__ u32 contender() const {
    return (blockIdx.x * blockDim.x + threadIdx.x) / thread_stride;
  }
  __device__ u32 contenders() const { return gridDim.x * blockDim.x / thread_stride; }
};

// The work starts from the cell's data and ends in it, so all of it is done under the lock.
template <bool kHasWork>
struct Update {
  Cell* cell;
  u32 work;
  u32 zero;

  __device__ void operator()(u32 argument) const {
    // No compiler can tell that this is the same cell each time. So every section loads and stores
    // for itself, even where one thread runs many in a row.
    Cell& own = cell[argument & zero];
    const Cell before = own;
    const u32 nothing = kHasWork ? churn(before.count, work) & zero : 0;
    own = {before.count + 1, before.sum + argument + nothing};
  }
};

// What a lock is given: a call with no argument, whose parts a delegating lock can take.
template <bool kHasWork>
struct Section {
  Update<kHasWork> update;
  u32 argument;

  __device__ void operator()() const { update(argument); }
};

// A Lock has `bool run(sections, section)`, which is false if it gave up.
template <bool kHasWork, class Lock>
__device__ void contend_for(Lock* locks, Cell* cells, const Sections& sections) {
  if (threadIdx.x % sections.thread_stride != 0) return;
  const u32 contenders = sections.contenders();
  Waits waits{};
  for (u32 i = sections.contender(); i < sections.n; i += contenders) {
    const u32 which = sections.lock_of(i);
    const long long asked = clock64();
    const Section<kHasWork> section{{cells + which, sections.work, sections.zero}, i};
    if (!locks[which].run(sections, section)) return;
    waits = waits.with(static_cast<float>(clock64() - asked));
  }
  sections.waits[sections.contender()] = waits;
}

template <bool kHasWork, class Lock>
__global__ void run_sections(Lock* locks, Cell* cells, Sections sections) {
  contend_for<kHasWork>(locks, cells, sections);
}

// How far a contender has come.
struct Bookmark {
  u32 sections;
  float waited;  // for the next one
};

// One of several launches, with sections that have no work. A contender whose wait is given up goes
// on waiting in the next launch, so as many threads contend as in one long launch.
template <class Lock>
__global__ void resume_sections(Lock* locks, Cell* cells, Sections sections, Bookmark* bookmarks) {
  const u32 own = sections.contender();
  Bookmark mark = bookmarks[own];
  Waits waits = sections.waits[own];
  for (u32 i; (i = own + mark.sections * sections.contenders()) < sections.n;) {
    const u32 which = sections.lock_of(i);
    const long long asked = clock64();
    const bool ran =
        locks[which].run(sections, Section<false>{{cells + which, 0, sections.zero}, i});
    mark.waited += static_cast<float>(clock64() - asked);
    if (!ran) break;
    waits = waits.with(mark.waited);
    mark = {mark.sections + 1, 0};
  }
  bookmarks[own] = mark;
  sections.waits[own] = waits;
}

constexpr u32 kMostSharedLocks = 1024;

// One block, with its locks and their cells in shared memory.
template <bool kHasWork, class Lock>
__global__ void run_sections_in_shared(Lock*, Cell* results, Sections sections) {
  __shared__ alignas(Lock) unsigned char bytes[kMostSharedLocks * sizeof(Lock)];
  __shared__ Cell cells[kMostSharedLocks];
  Lock* locks = reinterpret_cast<Lock*>(bytes);
  for (u32 i = threadIdx.x; i < sections.locks; i += blockDim.x) {
    new (locks + i) Lock{};
    cells[i] = {};
  }
  __syncthreads();
  contend_for<kHasWork>(locks, cells, sections);
  __syncthreads();
  for (u32 i = threadIdx.x; i < sections.locks; i += blockDim.x) results[i] = cells[i];
}

}  // namespace contend::bench
