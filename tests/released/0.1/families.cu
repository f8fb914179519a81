// A user's families for release 0.1, with that release's header paths and positional fields.
#include "contend/histogram.cuh"
#include "harness/cpu.hpp"
#include "harness/device_array.hpp"
#include "harness/family.hpp"
#include "harness/gpu.hpp"
#include "harness/launch.cuh"
#include "support/each.cuh"
#include "support/keys.hpp"
#include "support/spin_guard.cuh"
#include "support/thread_team.hpp"

namespace contend::bench {
namespace {

struct Counts : Workload {
  explicit Counts(const Axes& axes)
      : keys(make_keys(axes, axes.number("n"), kBins)), expected(count_keys(keys, kBins)) {
    items = keys.size();
    bytes = static_cast<i64>(keys.bytes());
    cache = Cache::warm;
  }
  void reset() override {
    counts.poison();
    guard.reset();
  }
  Check verify() override { return guard.unless_gave_up(check_equal(counts, expected, "bins")); }

  static constexpr i64 kBins = 100;
  DeviceArray<u32> keys;
  DeviceArray<u32> expected;
  DeviceArray<u32> counts{kBins};
  SpinGuard guard;
};

__global__ void count_each(const u32* keys, i64 n, u32* counts) {
  for (i64 i = thread_index(); i < n; i += thread_count()) atomicAdd(counts + keys[i], 1U);
}

Launch count_first(Counts& w, i64 n) {
  require_sm(75, count_each, "this family");
  if (gpu().sm_count < 1) throw Skip("needs an SM");
  const Grid grid = cooperative(count_each, resident_grid(count_each, 256));
  return preceded_by([&w] { w.counts.clear(); },
                     {[=, &w] { launch(count_each, grid, w.keys.data(), n, w.counts.data()); }});
}

Launch by_library(Counts& w) {
  return with_temp_storage([&w](void* temp, std::size_t& bytes) {
    return histogram(temp, bytes, w.keys.data(), w.items, w.counts.data(), w.kBins, stream());
  });
}

const auto on_gpu =
    Declare<Counts>({"oldgpu", "How fast are keys counted?", "GB/s", "key", "global"})
        .strategy({"global", "Atomics"}, [](Counts& w) { return count_first(w, w.items); })
        .strategy({"library", "The library", Role::contender, "It needs storage."}, by_library)
        .fault("drops_a_key", [](Counts& w) { return count_first(w, w.items - 1); })
        .sweep({"By size",
                Preset::quick,
                cross({{"keys", {"zipf"}}, {"n", {1000, 100'000}}}),
                {"global", "library"},
                "n"});

struct Total : Workload {
  explicit Total(const Axes& axes) {
    items = axes.number("n");
    contenders = std::min(1, usable_cpus());
    timing = Timing::host;
  }
  void reset() override { total = 0; }
  Check verify() override {
    Check check = check_figure("the total", total, items);
    check.counters["steps"] = static_cast<double>(total);
    return check;
  }

  volatile u64 total = 0;
};

Launch add_ones(Total& w, i64 n) {
  return {[&w, n] {
    for (i64 i = 0; i < n; ++i) w.total = w.total + 1;
  }};
}

const auto on_cpu = Declare<Total>({"oldcpu",
                                    "How fast is a loop?",
                                    "Mop/s",
                                    "add",
                                    "loop",
                                    Processor::cpu,
                                    {{"steps", "Steps taken"}}})
                        .strategy({"loop", "A loop"}, [](Total& w) { return add_ones(w, w.items); })
                        .fault("stops_early", [](Total& w) { return add_ones(w, w.items - 1); })
                        .sweep({"One size", Preset::standard, cross({{"n", {100'000}}})});

}  // namespace
}  // namespace contend::bench
