// The input of the `queue` family, and its check.
#pragma once

#include <numeric>
#include <vector>

#include "harness/axes.hpp"
#include "queue/tasks.cuh"
#include "support/each.cuh"
#include "support/graphs.hpp"
#include "support/spin_guard.cuh"

namespace contend::bench {

// By the axis `shape`: `deep` is 1,024 chains, `wide` one tree with four children per task, and
// `grid` and `power_law` are breadth-first searches.
struct Queue : Workload {
  explicit Queue(const Axes& axes)
      : depths(axes.number("n")), runs(depths.size()), pushes(depths.size()) {
    items = depths.size();
    cache = Cache::warm;
    placements = kPlacements;
    timing = Timing::end_to_end;  // `relaunch` needs the host between launches
    const bool deep = axes.is("shape", "deep");
    tasks = {u32(items),    deep ? 1024U : 1U, deep ? 1U : 4U, nullptr,    nullptr,
             depths.data(), runs.data(),       pushes.data(),  logs.data()};
    std::vector<u32> answer(items);
    if (deep || axes.is("shape", "wide")) {
      for (u32 task = tasks.roots; task < items; ++task)
        answer[task] = answer[tasks.parent(task)] + 1;
    } else {
      const SearchGraph graph =
          axes.is("shape", "grid") ? grid_graph(items) : power_law_graph(items);
      answer = depths_from_first_vertex(graph);
      tasks.edge_starts = (edge_starts = DeviceArray<u32>(graph.starts)).data();
      tasks.edges = (edges = DeviceArray<u32>(graph.edges)).data();
    }
    expected = DeviceArray<u32>(answer);
    std::vector<u32> first(tasks.roots);
    std::iota(first.begin(), first.end(), 0);
    roots = DeviceArray<u32>(first);
  }

  void reset() override {
    reset_tasks();
    logs.clear();
    guard.reset();
  }

  // In a forest, each task must run exactly once. In a search, it must run once per push, so the
  // pushes are counted.
  void reset_tasks() const {
    for_each_index(items, [t = tasks] __device__(i64 i) {
      t.depths[i] = i < t.roots ? 0 : ~0U;
      t.pushes[i] = i < t.roots || t.edges == nullptr;
      t.runs[i] = 0;
    });
  }

  Check verify() override { return guard.unless_gave_up(check_tasks()); }

  Check check_tasks() const {
    const Check ran = check_each(items, "tasks' runs or depths",
                                 [t = tasks, right = expected.data()] __device__(i64 i) {
                                   return t.runs[i] != t.pushes[i] || t.depths[i] != right[i];
                                 });
    if (ran.failed()) return ran;

    double steps = 0;
    u64 last_task = 0;
    u64 first_left = ~0ULL;
    for (const WarpLog& log : logs.to_host()) {
      steps += log.steps;
      last_task = std::max(last_task, log.last_task);
      if (log.left != 0) first_left = std::min(first_left, log.left);
    }
    if (first_left < last_task) return Check::wrong("a worker left before the last task began");
    const double all_runs = sum_over(items, [t = tasks] __device__(i64 i) { return t.runs[i]; });
    return {"", {{"useful_lanes", items / (32 * steps)}, {"runs_per_task", all_runs / items}}};
  }

  // Room for every push. A search that is not level by level visits vertices more than once.
  i64 most_pushes() const { return tasks.edges == nullptr ? items : 64 * items; }

  DeviceArray<u32> depths, runs, pushes, expected, roots, edge_starts, edges;
  DeviceArray<WarpLog> logs{kWarpLogs};
  SpinGuard guard;
  Tasks tasks;
};

}  // namespace contend::bench
