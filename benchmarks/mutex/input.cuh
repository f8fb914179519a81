// The input of the `mutex` family, its check, and its figures of fairness.
#pragma once

#include <cmath>
#include <vector>

#include "harness/axes.hpp"
#include "mutex/sections.cuh"
#include "support/each.cuh"
#include "support/spin_guard.cuh"

namespace contend::bench {

struct Mutex : Workload {
  static constexpr i64 kLargestLock = 1 << 16;  // of Contend's, in bytes

  explicit Mutex(const Axes& axes)
      : in_shared(axes.is("memory", "shared")),
        cells(axes.number("locks"), kContended),
        expected(cells.size()) {
    items = axes.number("n");
    cache = Cache::warm;
    if (!in_shared) placements = kPlacements;
    const std::string& who = axes.text("contenders");
    const u32 thread_stride = who == "warps" ? 32 : 1;
    grid.threads = who == "one" || who == "blocks" ? 1 : 256;
    const i64 per_block = grid.threads / thread_stride;
    grid.blocks = who == "one" || in_shared ? 1 : std::min<i64>(gpu().sm_count, items / per_block);
    contenders = grid.blocks * per_block;
    waits = DeviceArray<Waits>(contenders);
    nodes = DeviceArray<Line>(2 * contenders, kContended);
    sections = {u32(items), thread_stride, u32(cells.size()), u32(axes.number("work")),
                0,          waits.data(),  nullptr,           guard.limit()};
    expect_sums();
  }

  void expect_sums() const {
    expected.clear();
    for_each_index(items, [to = expected.data(), sections = sections] __device__(i64 i) {
      atomicAdd(&to[sections.lock_of(i)].count, 1U);
      atomicAdd(&to[sections.lock_of(i)].sum, static_cast<u32>(i));
    });
  }

  void reset() override {
    cells.clear();
    guard.reset();
  }

  Check verify() override {
    Check check = guard.unless_gave_up(explained(check_cells(true)));
    if (!check.failed()) check.counters = fairness();
    return check;
  }

  Check explained(const Check& counted) const {
    if (!counted.failed()) return counted;
    const std::vector<Cell> found = cells.to_host();
    const std::vector<Cell> right = expected.to_host();
    i64 i = 0;
    while (found.at(i).count == right[i].count && found[i].sum == right[i].sum) ++i;
    return with_first(counted, i,
                      found[i].count != right[i].count
                          ? "has a count of sections that " + is_not(found[i].count, right[i].count)
                          : "has a sum that " + is_not(found[i].sum, right[i].sum));
  }

  Check check_cells(bool with_sums) const {
    return check_each(cells.size(), "cells",
                      [=, found = cells.data(), right = expected.data()] __device__(i64 i) {
                        return found[i].count != right[i].count ||
                               (with_sums && found[i].sum != right[i].sum);
                      });
  }

  u64 sections_counted() const {
    return sum_over(cells.size(),
                    [found = cells.data()] __device__(i64 i) { return found[i].count; });
  }

  std::map<std::string, double> fairness() const {
    double sum = 0;
    double squares = 0;
    double longest = 0;
    for (const Waits& own : waits.to_host()) {
      sum += own.sum;
      squares += own.squares;
      longest = std::max<double>(longest, own.longest);
    }
    const double mean = sum / items;
    return {{"wait_spread", std::sqrt(std::max(0.0, squares / items - mean * mean)) / mean},
            {"longest_wait", longest / mean}};
  }

  // One array for every kind of lock that fits it, since an atomic's latency depends on its
  // address.
  template <class Lock>
  Launch running(void (*kernel)(Lock*, Cell*, Sections)) {
    const std::size_t bytes = cells.size() * sizeof(Lock);
    const auto memory =
        bytes <= lock_memory.bytes() ? lock_memory : DeviceArray<char>(bytes, kContended);
    const auto locks = [memory] { return reinterpret_cast<Lock*>(memory.data()); };
    return {.run =
                [=, this, own = sections]() mutable {
                  own.nodes = nodes.data();
                  launch(kernel, grid, locks(), cells.data(), own);
                },
            .reset = [=, this] { construct_each(locks(), cells.size()); },
            .temp_bytes = bytes};
  }

  // The same in short launches, for a case that would otherwise freeze a display for a second.
  // Launches after the last section find nothing to do.
  template <class Lock>
  Launch resuming() {
    constexpr int kLaunches = 64;
    constexpr u64 kLaunchNs = 50'000'000;
    const DeviceArray<Bookmark> bookmarks(contenders);
    const auto locks = [this] { return reinterpret_cast<Lock*>(lock_memory.data()); };
    const auto run = [=, this, own = sections]() mutable {
      waits.clear();
      bookmarks.clear();
      for (int i = 1; i <= kLaunches; ++i) {
        guard.reset();
        own.limit = i < kLaunches ? guard.limit(kLaunchNs) : guard.limit();
        launch(resume_sections<Lock>, grid, locks(), cells.data(), own, bookmarks.data());
      }
    };
    return {.run = run,
            .reset = [=, this] { construct_each(locks(), cells.size()); },
            .temp_bytes = cells.size() * sizeof(Lock)};
  }

  bool in_shared;
  DeviceArray<Cell> cells;
  DeviceArray<Cell> expected;
  DeviceArray<char> lock_memory{std::max<i64>(8 * cells.size(), kLargestLock), kContended};
  DeviceArray<Waits> waits;
  DeviceArray<Line> nodes;
  SpinGuard guard;
  Grid grid;
  Sections sections;
};

}  // namespace contend::bench
