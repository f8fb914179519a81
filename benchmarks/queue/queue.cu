// When tasks create tasks, is a persistent work queue faster than one launch per level?
#include "queue/input.cuh"

#include "contend/work_queue.cuh"
#include "harness/family.hpp"
#include "queue/stealing.cuh"

namespace contend::bench::queue_family {
namespace {

// With four blocks per SM, the shared queues are 10% faster on `wide`, but lose more than that on
// all other shapes.
constexpr int kPollingBlocksPerSm = 1;

template <class Kernel>
Grid workers(Kernel kernel, int blocks_per_sm) {
  return cooperative(kernel, {blocks_per_sm * gpu().sm_count, kQueueThreads});
}

Launch relaunch(Queue& w) {
  constexpr int kMostLevels = 4096;
  const DeviceArray<u32> levels(2 * w.items);
  const DeviceArray<u32> sizes(kMostLevels, kContended);
  const std::shared_ptr<u32> size = pinned<u32>();  // pinned, or the copy back would be slower
  const auto run = [=, &w] {
    sizes.clear();
    const u32* level = w.roots.data();
    *size = w.tasks.roots;
    for (int depth = 0; *size > 0 && depth < kMostLevels; ++depth) {
      u32* next = levels.data() + depth % 2 * w.items;
      launch(run_level, grid_for(*size, kQueueThreads), w.tasks, level, *size, next,
             sizes.data() + depth);
      check(cudaMemcpyAsync(size.get(), sizes.data() + depth, sizeof(u32), cudaMemcpyDeviceToHost,
                            stream()));
      synchronize();
      level = next;
    }
  };
  // The grid size differs by level, so report that of the first level.
  return {.run = run,
          .temp_bytes = levels.bytes(),
          .shape = Shape{grid_for(w.tasks.roots).blocks, kQueueThreads}};
}

Launch level_by_level(Queue& w) {
  const DeviceArray<u32> levels(2 * w.items);
  const DeviceArray<Line> sizes(3, kContended);
  // More blocks make each barrier slower, and pay only where a level has work for them.
  const int blocks_per_sm = w.tasks.fan_out > 1 && w.tasks.edges == nullptr ? 4 : 1;
  return {.run =
              [=, &w, grid = workers(run_levels_in_one_kernel, blocks_per_sm)] {
                sizes.clear();
                launch(run_levels_in_one_kernel, grid, w.tasks, w.roots.data(), levels.data(),
                       sizes.data());
              },
          .temp_bytes = levels.bytes()};
}

Launch own_flag(Queue& w) {
  const DeviceArray<u32> ready(w.items);
  return {.run =
              [=, &w, grid = workers(run_when_flagged, 4)] {
                ready.clear();
                launch(run_when_flagged, grid, w.tasks, ready.data(), w.guard.limit());
              },
          .temp_bytes = ready.bytes()};
}

template <auto kKernel>
Launch shared_queue(Queue& w) {
  const DeviceArray<SharedQueue::State> state(1, kContended);
  const DeviceArray<u32> slots(w.most_pushes());
  return {.run =
              [=, &w, grid = workers(kKernel, kPollingBlocksPerSm)] {
                state.clear();
                slots.clear();
                launch(kKernel, grid, w.tasks,
                       SharedQueue{state.data(), slots.data(), u32(slots.size()), w.guard.limit()});
              },
          .temp_bytes = slots.bytes()};
}

Launch stealing(Queue& w) {
  const Grid grid = workers(run_by_stealing, kPollingBlocksPerSm);
  const DeviceArray<Deque> deques(grid.blocks * grid.threads / 32);
  const DeviceArray<Outstanding> outstanding(1, kContended);
  return {.run =
              [=, &w] {
                deques.clear();
                outstanding.clear();
                launch(run_by_stealing, grid, w.tasks, deques.data(), outstanding.data(),
                       w.guard.limit());
              },
          .temp_bytes = deques.bytes()};
}

struct RunTask {
  Tasks tasks;

  __device__ void operator()(u32 task, const work_queue<u32>& queue) const {
    tasks.run(task, [&](u32 next) { queue.push(next); });
  }
  __device__ void operator()() const { tasks.leave(); }
};

Launch tuned(Queue& w) {
  const DeviceArray<queue_status> status(1);
  // In a forest every batch of tasks is full. In a graph search, a batch may hold only one task.
  const i64 batches = w.tasks.edges == nullptr ? w.items / 32 : w.items;
  Launch launch = with_temp_storage([=, &w](void* temp, std::size_t& bytes) {
    return work_queue<u32>::run(temp, bytes, w.roots.data(), w.roots.size(), batches, status.data(),
                                RunTask{w.tasks}, stream(), RunTask{w.tasks});
  });
  launch.verify = [=, &w] {
    return status.at(0) == queue_status::done ? w.verify() : Check::wrong("the queue was full");
  };
  return launch;
}

// `extra` runs first, by one thread, and then the right strategy.
template <class Extra>
Launch tuned_after(Queue& w, Extra extra) {
  return preceded_by([=] { for_each_index(1, extra); }, tuned(w));
}

Launch run_one_twice(Queue& w) {
  return tuned_after(w, [t = w.tasks] __device__(i64) { ++t.runs[t.n - 1]; });
}

Launch leave_early(Queue& w) {
  return tuned_after(w, [t = w.tasks] __device__(i64) { t.leave(); });
}

Inputs inputs(Axis shape, i64 n) { return cross({shape, {"n", {n}}}); }

const auto declared =
    Declare<Queue>(
        {.name = "queue",
         .question = "When tasks create tasks, is a persistent work queue faster than one launch "
                     "per level?",
         .unit = "us",
         .item = "task",
         .peer = "relaunch",
         .figures = {{"useful_lanes",
                      "The fraction of lanes that do useful work while a warp runs tasks"},
                     {"runs_per_task",
                      "Executions per task (a search visits a vertex again when it finds a shorter "
                      "path)"}}})
        .strategy({.name = "own_flag",
                   .about = "One thread per task, which spins on its own flag",
                   .caveat = "Every task must be known beforehand.",
                   .title = "thread per task"},
                  own_flag)
        .strategy({.name = "persistent",
                   .about = "Persistent threads take one task at a time from a single queue",
                   .title = "persistent threads"},
                  shared_queue<run_singly>)
        .strategy({.name = "persistent_warp",
                   .about = "Persistent warps take 32 tasks at a time from a single queue",
                   .title = "persistent warps"},
                  shared_queue<run_by_warp>)
        .strategy({.name = "stealing",
                   .about = "Work stealing, with one deque per warp",
                   .title = "work stealing"},
                  stealing)
        .strategy(
            {.name = "relaunch",
             .about =
                 "One kernel launch per level. The host reads back the number of tasks after each.",
             .title = "launch per level"},
            relaunch)
        .strategy({.name = "grid_sync",
                   .about = "One kernel, with grid_group::sync between levels",
                   .title = "grid_group::sync"},
                  level_by_level)
        .strategy(as_tuned({.name = "tuned",
                            .about = "The library's queue, in one persistent kernel",
                            .title = "contend::work_queue"}),
                  tuned)
        .fault("runs_one_task_twice", run_one_twice)
        .fault("has_a_worker_that_leaves_early", leave_early)
        .sweep({.title = "1,024 chains of 256 tasks",
                .preset = Preset::quick,
                .inputs = inputs({"shape", {"deep"}}, 1 << 18)})
        .sweep({.title = "A tree with four children per task",
                .preset = Preset::quick,
                .inputs = inputs({"shape", {"wide"}}, 1 << 22)})
        .sweep({.title = "Breadth-first search",
                .inputs = inputs({"shape", {"grid", "power_law"}}, 1 << 16),
                .strategies = {"persistent", "persistent_warp", "relaunch", "grid_sync", "tuned"}});

}  // namespace
}  // namespace contend::bench::queue_family
