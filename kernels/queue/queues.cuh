// Ways to run tasks as they become ready, from no queue at all to a shared one.
#pragma once

#include <cooperative_groups.h>

#include "common/patience.cuh"
#include "queue/tasks.cuh"

namespace contend::bench {

constexpr int kQueueThreads = 256;

// One launch per level. Nothing waits on the GPU, but the host must learn each level's size.
static __global__ void run_level(Tasks tasks, const u32* level, u32 size, u32* next,
                                 u32* next_size) {
  if (thread_index() >= size) return;
  tasks.run(level[thread_index()], [&](u32 task) { next[atomicAdd(next_size, 1U)] = task; });
}

// The same levels with a grid barrier in place of each launch, so the host is not needed. `levels`
// has room for two. Of the three `sizes`, one is being read, one filled and one cleared. They are
// relaxed: the barrier orders them, and the tasks.
static __global__ void run_levels_in_one_kernel(Tasks tasks, const u32* roots, u32* levels,
                                                Line* sizes) {
  const auto grid = cooperative_groups::this_grid();
  const u32* level = roots;
  for (u32 depth = 0, size = tasks.roots; size > 0; ++depth) {
    u32* next = levels + depth % 2 * tasks.n;
    u32* next_size = &sizes[depth % 3].word;
    if (thread_index() == 0) sizes[(depth + 1) % 3].word = 0;
    // Each group of 32 tasks goes to a different SM, which spreads out a short level.
    const u32 first = (threadIdx.x / 32 * gridDim.x + blockIdx.x) * 32 + threadIdx.x % 32;
    // The compiler merges a warp's adds in run_level, but cannot tell that it may do so here.
    const auto push = [&](u32 task) {
      const auto lanes = cooperative_groups::coalesced_threads();
      const u32 start = lanes.thread_rank() == 0 ? atomicAdd(next_size, lanes.size()) : 0;
      next[lanes.shfl(start, 0) + lanes.thread_rank()] = task;
    };
    for (u32 i = first; i < size; i += thread_count()) tasks.run(level[i], push);
    grid.sync();
    size = *next_size;
    level = next;
  }
}

// No queue: a thread waits for its own task's flag. A parent comes before its children, so some
// thread can always go on. It needs every task known beforehand.
static __global__ void run_when_flagged(Tasks tasks, u32* ready, SpinLimit limit) {
  for (u32 task = thread_index(); task < tasks.n; task += thread_count()) {
    // Acquire and release carry the parent's writes to the child.
    if (task >= tasks.roots &&
        !spin_until(limit, [&] { return atomic(ready[task]).load(kAcquire) != 0; }))
      return;
    tasks.run(task, [&](u32 child) { atomic(ready[child]).store(1, kRelease); });
  }
}

// Detects when all work is done. An empty queue does not prove that, since a running task may still
// push.
struct Outstanding {
  Line change;  // tasks pushed minus tasks ended; the roots were never pushed
  Line finished;

  // Relaxed: a push is counted before the release that publishes it, so before its task ends.
  __device__ void add(int count, u32 roots) {
    if (atomicAdd(&change.word, count) + count + roots == 0)
      atomic(finished.word).store(1, kRelaxed);
  }
  __device__ bool all_done() { return atomic(finished.word).load(kRelaxed) != 0; }
};

// One array that never wraps around. Its first positions represent the root tasks.
struct SharedQueue {
  struct State {
    Line head;
    Line tail;
    Outstanding outstanding;
  };
  // Longer sleeps disturb the working threads less, but idle threads find new tasks later.
  static constexpr u32 kNapNs = 200;

  State* state;
  u32* slots;  // a task plus one; zero at the start
  u32 capacity;
  SpinLimit limit;

  // Runs the task at `place`, if it is there yet. Acquire and release carry its parent's writes.
  __device__ bool try_to_run(const Tasks& tasks, u32 place) const {
    const u32 slot = place - tasks.roots;
    const u32 seen = place < tasks.roots ? place + 1
                     : slot < capacity   ? atomic(slots[slot]).load(kAcquire)
                                         : 0;
    if (seen == 0) return false;
    tasks.run(seen - 1, [&](u32 task) {
      state->outstanding.add(1, tasks.roots);
      const u32 free = atomicAdd(&state->tail.word, 1U);
      if (free < capacity) {
        atomic(slots[free]).store(task + 1, kRelease);
      } else {
        *static_cast<volatile u32*>(limit.aborted) = 1;
      }
    });
    state->outstanding.add(-1, tasks.roots);
    return true;
  }

  // False if the worker should leave.
  __device__ bool idle(Patience& patience) const {
    __nanosleep(kNapNs);
    return !state->outstanding.all_done() && !patience.exhausted();
  }
};

// Persistent threads, each of which takes the next place and waits for a task to arrive there.
static __global__ void run_singly(Tasks tasks, SharedQueue queue) {
  Patience patience(queue.limit);
  u32 place = atomicAdd(&queue.state->head.word, 1U);
  while (true) {
    if (queue.try_to_run(tasks, place)) {
      place = atomicAdd(&queue.state->head.word, 1U);
    } else if (!queue.idle(patience)) {
      return tasks.leave();
    }
  }
}

// A warp takes 32 places at once and stays together, so its lanes work at the same time.
static __global__ void run_by_warp(Tasks tasks, SharedQueue queue) {
  using detail::kAllLanes;
  Patience patience(queue.limit);
  const u32 lane = detail::lane_id();
  while (true) {
    const u32 first =
        __shfl_sync(kAllLanes, lane == 0 ? atomicAdd(&queue.state->head.word, 32U) : 0, 0);
    for (bool ran = false; !__all_sync(kAllLanes, ran);) {
      const bool now = !ran && queue.try_to_run(tasks, first + lane);
      ran |= now;
      if (!__any_sync(kAllLanes, now) && !__all_sync(kAllLanes, queue.idle(patience)))
        return tasks.leave();
    }
  }
}

}  // namespace contend::bench
