// Work stealing: each warp keeps its own tasks and runs the newest, and an idle warp takes the
// oldest from another. There is no shared queue to fight over, but work spreads only by chance.
#pragma once

#include "queue/queues.cuh"

namespace contend::bench {

// Running the newest task first is a depth-first order, so a forest needs little room. A
// breadth-first search would need the oldest first.
struct Deque {
  static constexpr u32 kCapacity = 2048;
  static constexpr u32 kMostFanOut = 4;

  u32 lock;
  u32 oldest;  // places only grow, and wrap
  u32 end;
  alignas(128) u32 tasks[kCapacity];

  // A whole warp calls it. Acquire and release, extended by __syncwarp, guard the plain data.
  template <class Section>
  __device__ bool try_with_lock(Section section) {
    const bool leads = detail::lane_id() == 0;
    if (!__any_sync(detail::kAllLanes, leads && atomic(lock).exchange(1, kAcquire) == 0))
      return false;
    __syncwarp();
    u32 first = oldest;
    u32 last = end;
    section(first, last);
    __syncwarp();
    if (leads) {
      atomic(oldest).store(first, kRelaxed);  // atomic, because thieves peek without the lock
      atomic(end).store(last, kRelaxed);
      atomic(lock).store(0, kRelease);
    }
    return true;
  }

  __device__ bool looks_empty() {
    return atomic(oldest).load(kRelaxed) == atomic(end).load(kRelaxed);
  }
};

static __global__ void run_by_stealing(Tasks tasks, Deque* deques, Outstanding* outstanding,
                                       SpinLimit limit) {
  using namespace detail;
  const u32 lane = lane_id();
  const u32 warp = thread_index() / kWarp;
  Deque& own = deques[warp];
  Patience patience(limit);
  u32 task = thread_index();
  u32 count = min(tasks.roots - min(tasks.roots, warp * kWarp), kWarp);  // lanes that have a task

  for (u64 attempt = 0;;) {
    if (count == 0) {
      Deque& victim = deques[random_below(u64{warp} << 32, attempt++, thread_count() / kWarp)];
      if (__any_sync(kAllLanes, !victim.looks_empty())) {
        victim.try_with_lock([&](u32& first, u32& last) {
          count = min(last - first, kWarp);
          task = victim.tasks[(first + lane) % Deque::kCapacity];
          first += count;
        });
      }
      if (count > 0) continue;
      __nanosleep(SharedQueue::kNapNs);
      if (__any_sync(kAllLanes, outstanding->all_done() || patience.exhausted()))
        return tasks.leave();
      continue;
    }

    u32 children[Deque::kMostFanOut];
    u32 born = 0;
    if (lane < count) tasks.run(task, [&](u32 child) { children[born++] = child; });
    const u32 through = warp_inclusive_sum(born);
    const u32 all_born = __shfl_sync(kAllLanes, through, kWarp - 1);
    if (lane == 0 && all_born != count) outstanding->add(all_born - count, tasks.roots);
    const auto push_and_pop = [&](u32& first, u32& last) {
      for (u32 i = 0; i < born; ++i)
        own.tasks[(last + through - born + i) % Deque::kCapacity] = children[i];
      __syncwarp();
      last += all_born;
      count = min(last - first, kWarp);
      last -= count;
      task = own.tasks[(last + lane) % Deque::kCapacity];
    };
    while (!own.try_with_lock(push_and_pop)) {
      if (__any_sync(kAllLanes, patience.exhausted())) return;
    }
  }
}

}  // namespace contend::bench
