// What does a critical section cost, and how does that change as more threads want it?
#include "harness/family.hpp"
#include "mutex/locks.cuh"
#include "mutex/sections.cuh"
#include "support/each.cuh"
#include "support/spin_guard.cuh"

namespace contend::bench {
namespace {

struct Mutex : Workload {
  explicit Mutex(const Axes& axes) {
    items = axes.number("n");
    cache = Cache::warm;
    const std::string& who = axes.text("contenders");
    grid.threads = who == "one" || who == "blocks" ? 1 : 256;
    thread_stride = who == "warps" ? 32 : 1;
    const i64 per_block = grid.threads / thread_stride;
    grid.blocks = who == "one" ? 1 : std::min<i64>(gpu().sm_count, items / per_block);
    contenders = grid.blocks * per_block;
  }

  void reset() override {
    cell.clear();
    guard.reset();
  }

  Check verify() override {
    const Check counted = guard.unless_gave_up(verify_count());
    const u32 sum = static_cast<u32>(items * (items - 1) / 2);
    return counted.failed() ? counted : check_figure("the sum", cell.at(0).sum, sum);
  }

  Check verify_count() const { return check_figure("the count", cell.at(0).count, items); }
  Sections sections() const { return {static_cast<u32>(items), thread_stride, guard.limit()}; }

  Grid grid;
  u32 thread_stride;
  DeviceArray<Cell> cell{1};
  SpinGuard guard;
};

template <class Lock>
Launch locked(Mutex& w, Sections sections) {
  const DeviceArray<Lock> lock(1);
  return {
      .run = [=, &w] { launch(run_sections<Lock>, w.grid, lock.data(), w.cell.data(), sections); },
      .reset = [=] { construct_each(lock); },
      .temp_bytes = lock.bytes()};
}

template <class Lock>
Launch with(Mutex& w) {
  return locked<Lock>(w, w.sections());
}

Launch one_atomic(Mutex& w) {
  return {.run = [&w] { launch(count_atomically, w.grid, w.cell.data(), w.sections(), 0); },
          .verify = [&w] { return w.verify_count(); }};
}

Launch skip_one_section(Mutex& w) {
  Sections fewer = w.sections();
  --fewer.n;
  return locked<TunedLock>(w, fewer);
}

Inputs one_lock(Axis contenders, i64 n) {
  return cross({contenders, {"locks", {1}}, {"work", {0}}, {"memory", {"global"}}, {"n", {n}}});
}

const auto declared =
    Declare<Mutex>({.name = "mutex",
                    .question = "What does a critical section cost as more threads want it?",
                    .unit = "ns",
                    .item = "section",
                    .peer = "libcudacxx"})
        .strategy({"cas", "Spins on atomicCAS, with __threadfence around the section"},
                  with<FencedCasLock>)
        .strategy({"libcudacxx", "cuda::binary_semaphore at device scope"}, with<SemaphoreLock>)
        .strategy(
            {"tuned", "contend::mutex::with_lock", Role::contender,
             "The section is passed as a function, so that a warp can share one acquisition."},
            with<TunedLock>)
        .strategy({"global", "One atomic add in place of the section", Role::reference}, one_atomic)
        .fault("skips_one_section", skip_one_section)
        .sweep({"One lock, every thread contending", Preset::quick,
                one_lock({"contenders", {"threads"}}, 32768)})
        .sweep({"One lock, fewer contenders", Preset::quick,
                one_lock({"contenders", {"one", "blocks", "warps"}}, 8192)});

}  // namespace
}  // namespace contend::bench
