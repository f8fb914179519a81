// What does it cost for every block to wait for every other?
#include "barrier/barriers.cuh"
#include "harness/cuda/launch_shape.hpp"
#include "harness/family.hpp"
#include "support/each.cuh"
#include "support/spin_guard.cuh"

namespace contend::bench::barrier_family {
namespace {

struct Barrier : Workload {
  explicit Barrier(const Axes& axes)
      : grid{axes.number("blocks_per_sm") * gpu().sm_count, kBarrierThreads},
        posts(2 * grid.blocks),
        right_reads(grid.blocks) {
    items = axes.number("n");
    contenders = grid.blocks;
    cache = Cache::warm;
    placements = kPlacements;
    timing = Timing::end_to_end;  // the launches of `relaunch` are the cost in question
  }

  void reset() override {
    posts.clear();
    right_reads.clear();
    memory.clear();
    guard.reset();
  }

  Check verify() override { return guard.unless_gave_up(check_reads()); }

  Check check_reads() const {
    return check_each(
        grid.blocks, "blocks' reads",
        [right = right_reads.data(), n = items] __device__(i64 i) { return right[i] != n; });
  }

  Steps steps() const { return {u32(items), posts.data(), right_reads.data(), guard.limit()}; }

  template <class Storage>
  Launch stepping(void (*kernel)(Storage*, Steps)) const {
    return {[=, this, resident = cooperative(kernel, grid)] {
      launch(kernel, resident, reinterpret_cast<Storage*>(memory.data()), steps());
    }};
  }

  Grid grid;
  DeviceArray<Line> posts;
  DeviceArray<u32> right_reads;
  // The same for every barrier, since latency depends on the address.
  DeviceArray<TreeBarrier::storage> memory{1, kContended};
  SpinGuard guard;
};

Launch grid_sync(Barrier& w) {
  return {[&w, grid = cooperative(step_with_grid_sync, w.grid)] {
    launch(step_with_grid_sync, grid, w.steps());
  }};
}

Launch relaunch(Barrier& w) {
  return {.run =
              [&w] {
                for (u32 step = 0; step <= w.items; ++step)
                  launch(step_once, w.grid, w.steps(), step);
              },
          .shape = Shape{w.grid.blocks, w.grid.threads}};
}

Launch graph(Barrier& w) {
  Launch launch = relaunch(w);
  cudaGraphExec_t built = nullptr;
  check(cudaGraphInstantiate(&built, capture(launch.run).get(), 0));
  launch.run = [graph = std::shared_ptr<CUgraphExec_st>(built, cudaGraphExecDestroy)] {
    check(cudaGraphLaunch(graph.get(), stream()));
  };
  return launch;
}

struct BlockOnlyBarrier : CentralBarrier {
  __device__ bool sync(storage&, u32, SpinLimit) { return __syncthreads_and(true); }
};

const auto declared =
    Declare<Barrier>({.name = "barrier",
                      .question = "What does it cost for every block to wait for every other?",
                      .unit = "ns",
                      .item = "step",
                      .peer = "cooperative_groups"})
        .strategy({"central", "One counter"},
                  [](Barrier& w) { return w.stepping(step_with<CentralBarrier>); })
        .strategy({"tree", "A counter for every 32 blocks, and one above those"},
                  [](Barrier& w) { return w.stepping(step_with<TreeBarrier>); })
        .strategy({.name = "cooperative_groups",
                   .about = "grid_group::sync",
                   .note = "The driver owns this barrier's word, so it stays at one address in all "
                           "placements."},
                  grid_sync)
        .strategy({"relaunch", "A launch a step"}, relaunch)
        .strategy({"graph", "The same launches as a CUDA graph, built beforehand"}, graph)
        .strategy(as_tuned({"tuned", "contend::grid_barrier"}),
                  [](Barrier& w) { return w.stepping(step_with_library); })
        .fault("waits_only_for_its_own_block",
               [](Barrier& w) { return w.stepping(step_with<BlockOnlyBarrier>); })
        .sweep({.title = "Blocks of 256 threads",
                .preset = Preset::quick,
                .inputs = cross({{"blocks_per_sm", {1, 2, 4, 8}}, {"n", {1000}}}),
                .along = "blocks_per_sm"});

}  // namespace
}  // namespace contend::bench::barrier_family
