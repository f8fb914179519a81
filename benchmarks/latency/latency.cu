// The strategies of the `latency` family on CUDA.
#include "latency/input.cuh"

#include <atomic>
#include <chrono>

#include "latency/family.hpp"
#include "support/disassembly.hpp"

namespace contend::bench::latency_family {
namespace {

Launch chained(Chained& w, void (*kernel)(Chain), Grid grid = {1, 1}) {
  return {.run = [=, &w] { launch(kernel, grid, w.chain()); },
          .detail = instructions_of(kernel, w.axes)};
}

template <class Link>
Launch in_memory(Chained& w) {
  if (w.axes.is("memory", "shared")) return chained(w, chain_in_shared<Link>, {1, kChainCells});
  if (!w.axes.is("memory", "cluster")) return chained(w, chain_in_global<Link>);
  require_sm(90, chain_in_cluster<Link>, "clusters");
  return chained(w, chain_in_cluster<Link>, {2, kChainCells, most_of_an_sm()});
}

Launch under_load(Chained& w) {
  const int threads = w.axes.number("load_threads");
  const Grid grid = cooperative(
      chain_under_load, {threads == 0 ? 1 : gpu().sm_count, std::max(threads, 1), most_of_an_sm()});
  const DeviceArray<u32> cells(1 << Background::kBits);
  const DeviceArray<Line> stop(grid.blocks);
  const DeviceArray<u64> adds(1);
  const Background load{cells.data(), stop.data(), adds.data(), w.guard.limit()};
  return {.run = [=, &w] { launch(chain_under_load, grid, w.chain(), load); },
          .reset =
              [=] {
                cells.clear();
                stop.clear();
                adds.clear();
              },
          .verify =
              [=, &w] {
                const Check added = check_figure("the background's total",
                                                 sum_of(cells.data(), cells.size()), adds.at(0));
                return w.guard.unless_gave_up(added.failed() ? added : w.verify());
              }};
}

Launch chain(Chained& w) {
  if (w.axes.has("load_threads")) return under_load(w);
  if (w.axes.is("op", "load")) return in_memory<LinkByLoad>(w);
  if (w.axes.is("op", "add")) return in_memory<LinkByAdd>(w);
  return w.axes.is("op", "exchange") ? in_memory<LinkByExchange>(w) : in_memory<LinkByCas>(w);
}

// The cost of a system fence on a given SM changes from process to process, and does not depend on
// our arrays' addresses. So each placement also runs on a different SM. Consecutive blocks go to
// different parts of the chip.
Launch fencing(Chained& w, void (*kernel)(Chain, u32)) {
  const int sms = gpu().sm_count;
  return {.run =
              [=, &w] {
                launch(kernel, {sms, 1}, w.chain(), (sms / 2 + w.placement) % sms);
              },
          .detail = instructions_of(kernel, w.axes)};
}

template <cuda::memory_order kOrder>
Launch fence_at_scope(Chained& w) {
  if (w.axes.is("scope", "block"))
    return fencing(w, store_and_fence<kOrder, cuda::thread_scope_block>);
  if (w.axes.is("scope", "device")) return fencing(w, store_and_fence<kOrder, kDevice>);
  return fencing(w, store_and_fence<kOrder, cuda::thread_scope_system>);
}

Launch fence(Chained& w) {
  return w.axes.is("order", "acq_rel") ? fence_at_scope<kAcqRel>(w)
                                       : fence_at_scope<cuda::memory_order_seq_cst>(w);
}

Launch sm_pairs(SmPairs& w) {
  const Grid grid = cooperative(play_tournament, {w.sms, 1, most_of_an_sm()});
  return {[=, &w] {
    launch(play_tournament, grid,
           Tournament{w.words.data(), w.cycles.data(), w.sm_ids.data(), w.guard.limit()});
  }};
}

Launch host_trips(HostTrips& w, u32 trips) {
  const auto run = [=, &w] {
    launch(serve_to_host, {1, 1}, w.word.get(), trips, w.guard.limit());
    const auto deadline =
        std::chrono::steady_clock::now() + std::chrono::nanoseconds(SpinGuard::kDefaultNs);
    const std::atomic_ref<u32> ball(*w.word);
    for (u32 count = 1; count < 2 * trips; count += 2) {
      for (u32 polls = 1; ball.load(std::memory_order_relaxed) != count; ++polls) {
        if (polls % (1 << 16) == 0 && std::chrono::steady_clock::now() > deadline) return;
      }
      ball.store(count + 1, std::memory_order_relaxed);
    }
  };
  return {.run = run, .shape = Shape{1, 1}};
}

// Runs a correct launch, and then writes a wrong value to `word()`.
Launch spoiled(Launch launch, std::function<void*()> word) {
  launch.run = [=, right = launch.run] {
    right();
    check(cudaMemsetAsync(word(), 0, sizeof(u32), stream()));
  };
  return launch;
}

std::unique_ptr<Workload> build(const Axes& axes) {
  if (axes.is("between", "sms")) return std::make_unique<SmPairs>(axes);
  return by_axis<HostTrips, Chained>("between")(axes);
}

const auto declared =
    Declare<>(asking(kQuestion, {.peer = "chain", .build = build}))
        .strategy<Chained>(kChain, chain)
        .strategy<Chained>(kFence, fence)
        .strategy<SmPairs>({.name = "ping_pong",
                            .about = "A round trip between two SMs through one word. The time "
                                     "includes two grid barriers per 64 trips.",
                            .title = "round trip"},
                           sm_pairs)
        .strategy<HostTrips>(
            {.name = "host_ping_pong",
             .about = "A round trip between the GPU and the CPU through pinned memory",
             .title = "round trip to the CPU"},
            [](HostTrips& w) { return host_trips(w, w.items); })
        .fault<Chained>("loses_one_cell",
                        [](Chained& w) {
                          return spoiled(w.axes.is("op", "fence") ? fence(w) : chain(w),
                                         [&w] { return w.chain().cells; });
                        })
        .fault<SmPairs>(
            "loses_one_word",
            [](SmPairs& w) { return spoiled(sm_pairs(w), [&w] { return w.words.data(); }); })
        .fault<HostTrips>("drops_the_last_trip",
                          [](HostTrips& w) { return host_trips(w, w.items - 1); })
        .sweeps(cuda_sweeps());

}  // namespace
}  // namespace contend::bench::latency_family
