// The tasks that every queue runs. A task is a vertex: it finds its depth and pushes what follows.
#pragma once

#include "common/atomic.cuh"
#include "contend/detail/waiting/clock.cuh"
#include "contend/detail/warp.cuh"

namespace contend::bench {

// What one warp did, for the check and the report.
struct alignas(32) WarpLog {
  u64 steps;      // times that some of its lanes began tasks together
  u64 last_task;  // by the global timer
  u64 left;       // 0 if it never said
};

constexpr u32 kWarpLogs = 1 << 14;

struct Tasks {
  u32 n;
  // A forest, if `edges` is null: tasks below `roots` start, and task t has `fan_out` children.
  u32 roots;
  u32 fan_out;
  // Or a graph to search from vertex 0.
  const u32* edge_starts;
  const u32* edges;

  u32* depths;  // all ones at the start, but for the roots
  u32* runs;
  u32* pushes;  // a search pushes a vertex again whenever it finds a shorter way there
  WarpLog* logs;

  __host__ __device__ u32 parent(u32 task) const { return (task - roots) / fan_out; }

  template <class Push>
  __device__ void run(u32 task, Push push) const {
    if (detail::rank_in(__activemask()) == 0) {
      atomicAdd(&own_log().steps, 1ULL);
      atomicMax(&own_log().last_task, u64{detail::now_ns()});
    }
    atomicAdd(runs + task, 1U);
    if (edges != nullptr) return search(task, push);
    // Plain data, so a wrong depth shows a queue that did not order a parent before its child.
    if (task >= roots) depths[task] = depths[parent(task)] + 1;
    const u32 first = roots + task * fan_out;
    for (u32 child = first; child < min(first + fan_out, n); ++child) push(child);
  }

  // A worker says when it leaves, so that the check can tell that no task came after.
  __device__ void leave() const {
    if (detail::rank_in(__activemask()) == 0) atomicCAS(&own_log().left, 0, u64{detail::now_ns()});
  }

 private:
  __device__ WarpLog& own_log() const { return logs[thread_index() / detail::kWarp % kWarpLogs]; }

  // Relaxed: depths only fall, and whoever lowers one pushes its vertex again.
  template <class Push>
  __device__ void search(u32 vertex, Push push) const {
    const u32 next = atomic(depths[vertex]).load(kRelaxed) + 1;
    for (u32 edge = edge_starts[vertex]; edge < edge_starts[vertex + 1]; ++edge) {
      const u32 neighbour = edges[edge];
      if (atomicMin(depths + neighbour, next) <= next) continue;
      atomicAdd(pushes + neighbour, 1U);
      push(neighbour);
    }
  }
};

}  // namespace contend::bench
