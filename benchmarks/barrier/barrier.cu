// What does a barrier across all blocks of a grid cost?
#include "barrier/barriers.cuh"
#include "barrier/input.cuh"
#include "harness/cuda/launch_shape.hpp"
#include "harness/family.hpp"

namespace contend::bench::barrier_family {
namespace {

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
                      .question = "What does a barrier across all blocks of a grid cost?",
                      .unit = "ns",
                      .item = "step",
                      .peer = "cooperative_groups"})
        .strategy({.name = "central",
                   .about = "Every block adds to one counter, and waits for the others",
                   .title = "one counter"},
                  [](Barrier& w) { return w.stepping(step_with<CentralBarrier>); })
        .strategy(
            {.name = "tree",
             .about =
                 "A two-level tree: one counter per 32 blocks, and one counter for those groups",
             .title = "tree of counters"},
            [](Barrier& w) { return w.stepping(step_with<TreeBarrier>); })
        .strategy({.name = "cooperative_groups",
                   .about = "The grid barrier of CUDA's cooperative groups",
                   .title = "grid_group::sync",
                   .note = "The driver allocates this barrier's counter, so it is measured at one "
                           "address only."},
                  grid_sync)
        .strategy(
            {.name = "relaunch", .about = "One kernel launch per step", .title = "launch per step"},
            relaunch)
        .strategy({.name = "graph",
                   .about = "One kernel launch per step, in a CUDA graph that is built beforehand",
                   .title = "CUDA graph"},
                  graph)
        .strategy(as_tuned({.name = "tuned",
                            .about = "The library's barrier",
                            .title = "contend::grid_barrier"}),
                  [](Barrier& w) { return w.stepping(step_with_library); })
        .settable({{"blocks_per_sm", 1, 32}, {"n", 1, 20'000}})
        .fault("waits_only_for_its_own_block",
               [](Barrier& w) { return w.stepping(step_with<BlockOnlyBarrier>); })
        .sweep({.title = "By the number of blocks per SM, with 256 threads per block",
                .preset = Preset::quick,
                .inputs = cross({{"blocks_per_sm", {1, 2, 4, 8}}, {"n", {1000}}}),
                .along = "blocks_per_sm"});

}  // namespace
}  // namespace contend::bench::barrier_family
