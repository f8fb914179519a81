// What does it cost to pass a token, when each column of a matrix needs the previous one?
#include "harness/family.hpp"
#include "support/each.cuh"
#include "support/scheduling.hpp"
#include "support/spin_guard.cuh"
#include "token/columns.cuh"
#include "token/waits.cuh"

namespace contend::bench::token_family {
namespace {

// Every cell is odd, so that a sum which misses one is wrong.
__device__ u32 cell_value(i64 i) {
  constexpr u64 kSeed = 9;
  return static_cast<u32>(random_bits(kSeed, i)) | 1;
}

struct Token : Workload {
  explicit Token(const Axes& axes)
      : axes(axes),
        rows(axes.number("rows")),
        cells(rows * axes.number("n"), kContended),
        expected(cells.size()),
        rows_done(axes.number("n"), kContended) {
    items = axes.number("n");
    placements = kPlacements;
    cache = Cache::warm;
    // With many rows, `relaunch` takes part, and its launches are the cost in question.
    if (rows > 1) timing = Timing::end_to_end;
    const std::string& who = axes.text("contenders");
    runners = who == "blocks" ? Shape{std::min(gpu().sm_count, 10), 1}
                              : Shape{1, who == "warps" ? 320 : 10};
    if (rows == 1) contenders = runners.grid * runners.block / relay().thread_stride;
    sum_each_row();
  }

  void sum_each_row() const {
    for_each_index(rows, [to = Matrix{expected.data(), rows, u32(items)}] __device__(i64 row) {
      u32 sum = 0;
      for (u32 y = 0; y < to.columns; ++y) to.at(row, y) = sum += cell_value(y * to.rows + row);
    });
  }

  void reset() override {
    for_each_index(cells.size(), [to = cells.data()] __device__(i64 i) { to[i] = cell_value(i); });
    rows_done.clear();
    guard.reset();
  }

  Check verify() override { return guard.unless_gave_up(check_equal(cells, expected, "cells")); }

  Matrix matrix() const { return {cells.data(), rows, u32(items)}; }

  Relay relay(u64 limit_ns = SpinGuard::kDefaultNs) const {
    return {cells.data(), &rows_done.data()->word, u32(items),
            axes.is("contenders", "warps") ? 32U : 1U, guard.limit(limit_ns)};
  }

  // The same launch, as a mistake that is expected to leave columns undone.
  Launch demonstrating(Launch launch) const {
    launch.verify = [this] { return demonstration(rows_done.at(0).word, items, guard.gave_up()); };
    return launch;
  }

  Axes axes;
  u32 rows;
  DeviceArray<u32> cells;
  DeviceArray<u32> expected;
  DeviceArray<Line> rows_done;
  Shape runners;
  SpinGuard guard;
};

template <class Wait>
Launch relay_by(Token& w, u64 limit_ns = SpinGuard::kDefaultNs) {
  const Grid grid = cooperative(relay_kernel<Wait>, {w.runners.grid, int(w.runners.block)});
  return {[=, &w] { launch(relay_kernel<Wait>, grid, w.relay(limit_ns)); }};
}

// The ways to wait that GPUs before Volta support. These also run under lockstep scheduling.
template <class Wait>
Launch old_relay(Token& w, const char* kernel) {
  if (!w.axes.is("scheduling", "lockstep")) return relay_by<Wait>(w);
  return w.demonstrating(
      scheduled_launch(w.axes, kernel, w.runners, [&w] { return w.relay(SpinGuard::kShortNs); }));
}

Launch in_chunks(Token& w, u32 chunk) {
  const Grid grid = cooperative(sum_by_chunks, {gpu().sm_count, kColumnThreads});
  return {[=, &w] {
    launch(sum_by_chunks, grid, w.matrix(), chunk, w.rows_done.data(), w.guard.limit());
  }};
}

Launch acquire(Token& w) {
  return w.rows == 1 ? relay_by<AcquireWait<0>>(w) : in_chunks(w, w.rows);
}

Launch relaunch(Token& w, u32 columns) {
  const Grid grid = grid_for(w.rows);
  return {.run =
              [=, &w] {
                for (u32 y = 1; y < columns; ++y) launch(sum_one_column, grid, w.matrix(), y);
              },
          .shape = Shape{grid.blocks, grid.threads}};
}

Launch scan(Token& w) {
  return {[&w] { launch(sum_by_scan, {ceil_div(w.rows, 32), kColumnThreads}, w.matrix()); }};
}

Inputs inputs(Axis contenders, Axis scheduling, Axis rows) {
  return cross({contenders, scheduling, rows, {"n", {256}}});
}

const Axis kToday{"scheduling", {"independent"}};

const auto declared =
    Declare<Token>({.name = "token",
                    .question = "What does it cost to pass a token, when each column of a matrix "
                                "needs the previous one?",
                    .unit = "ns",
                    .item = "column",
                    .peer = "libcudacxx"})
        .strategy(
            {.name = "plain",
             .about = "An incorrect wait: it spins on a plain load, which the compiler moves out "
                      "of the loop",
             .title = "spin on a plain load"},
            [](Token& w) { return w.demonstrating(relay_by<PlainWait>(w, SpinGuard::kShortNs)); })
        .strategy({.name = "volatile",
                   .about = "Spins on a volatile load, with fences",
                   .title = "spin on a volatile load"},
                  [](Token& w) { return old_relay<VolatileWait>(w, "relay_by_volatile"); })
        .strategy({.name = "cas",
                   .about = "Polls with atomicCAS, with fences",
                   .title = "spin on atomicCAS"},
                  [](Token& w) { return old_relay<CasWait>(w, "relay_by_cas"); })
        .strategy(
            {.name = "acquire",
             .about = "Spins on an acquire load. With many rows, one block computes each column.",
             .title = "spin on an acquire load"},
            acquire)
        .strategy({.name = "acquire_sleep",
                   .about = "Like acquire, but requests 100 ns of sleep between polls",
                   .title = "acquire load and sleep"},
                  [](Token& w) { return relay_by<AcquireWait<100>>(w); })
        .strategy({.name = "libcudacxx",
                   .about = "Waits with libcu++'s own call",
                   .title = "cuda::atomic_ref::wait"},
                  [](Token& w) { return relay_by<LibraryWait>(w); })
        .sweep({.title = "One hand-over of the token, among ten lanes, warps or blocks",
                .preset = Preset::quick,
                .inputs =
                    inputs({"contenders", {"threads", "warps", "blocks"}}, kToday, {"rows", {1}})})
        .sweep({.title = "Ten lanes of a warp, with independent and with lockstep scheduling",
                .preset = Preset::quick,
                .inputs = inputs({"contenders", {"threads"}},
                                 {"scheduling", {"independent", "lockstep"}}, {"rows", {1}}),
                .strategies = {"volatile", "cas"}})
        .strategy({.name = "relaunch",
                   .about = "One kernel launch per column",
                   .title = "launch per column"},
                  [](Token& w) { return relaunch(w, w.items); })
        .strategy(
            {.name = "pipeline",
             .about = "One block per column, which passes 1,024 rows at a time to the next block",
             .title = "pipeline of blocks"},
            [](Token& w) { return in_chunks(w, kColumnThreads); })
        .strategy({.name = "scan",
                   .about = "A scan (prefix sum) along each row, with no waiting",
                   .caveat = "The operation that combines the columns must be associative.",
                   .title = "scan per row"},
                  scan)
        .sweep({.title = "By the number of rows per column",
                .preset = Preset::quick,
                .inputs = inputs({"contenders", {"blocks"}}, kToday,
                                 {"rows", {1024, 4096, 16384, 65536}}),
                .strategies = {"acquire", "relaunch", "pipeline", "scan"},
                .along = "rows"})
        .fault("drops_the_last_column", [](Token& w) { return relaunch(w, w.items - 1); });

}  // namespace
}  // namespace contend::bench::token_family
