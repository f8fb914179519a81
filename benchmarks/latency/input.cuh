// The inputs of the `latency` family: a chain of operations, or round trips between two parties.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "harness/axes.hpp"
#include "latency/chain.cuh"
#include "latency/round_trips.cuh"
#include "support/each.cuh"
#include "support/spin_guard.cuh"

namespace contend::bench {

struct Chained : Workload {
  // An odd number of cache lines, which spreads the cells over the L2 cache's slices.
  static constexpr u32 kStride = 33 * 32;

  explicit Chained(const Axes& axes) : axes(axes) {
    if (axes.is("memory", "host")) host_cells = pinned<u32>(cells.size());
    uses_host_memory = host_cells || axes.is("scope", "system");
    if (axes.is("memory", "global") || axes.is("op", "fence")) placements = kPlacements;
    items = kChainCells * kChainLinks;
    contenders = 1;
    cache = Cache::warm;
  }

  Chain chain() const {
    return {host_cells ? host_cells.get() : cells.data(), kStride, 0, cycles.data(), sum.data()};
  }

  void reset() override {
    start_cells();
    sum.poison();
    guard.reset();
  }

  void start_cells() const {
    for_each_index(kChainCells, [c = chain()] __device__(i64 i) { c.cells[i * c.stride] = 1; });
  }

  Check check_cells(u32 expected) const {
    return check_each(kChainCells, "cells", [=, c = chain()] __device__(i64 i) {
      return c.cells[i * c.stride] != expected;
    });
  }

  Check verify() override {
    const bool loads = axes.is("op", "load");
    Check check = check_cells(loads ? 1 : kChainLinks + 1);
    if (check.failed() || axes.is("op", "fence")) return check;
    check = check_figure("the sum of the results", sum.at(0),
                         loads ? items : items * (kChainLinks + 1) / 2);
    std::vector<double> latencies;
    for (const u32 total : cycles.to_host())
      latencies.push_back((total + kChainLinks / 2) / kChainLinks);
    check.detail = {{"distribution_title", "Cycles, by address"}, {"distribution", latencies}};
    return check;
  }

  Axes axes;
  DeviceArray<u32> cells{kChainCells * kStride, kContended};
  std::shared_ptr<u32> host_cells;  // in their place
  DeviceArray<u32> cycles{kChainCells};
  DeviceArray<u32> sum{1};
  SpinGuard guard;
};

// Round trips between every pair of SMs. Several pairs run at the same time, in rounds, so an item
// is one trip in each round.
struct SmPairs : Workload {
  explicit SmPairs(const Axes&)
      : sms(gpu().sm_count), words(sms * Tournament::kLines), cycles(sms * sms), sm_ids(sms) {
    items = sms * Tournament::kTrips;
    contenders = sms;
    cache = Cache::warm;
  }

  void reset() override {
    words.clear();
    guard.reset();
  }

  Check verify() override {
    Check check = guard.unless_gave_up(check_words());
    check.detail = {{"matrix_title", "A round trip between two SMs, in cycles"},
                    {"matrix", matrix()}};
    return check;
  }

  // Each pair used the words of its lower-numbered block.
  Check check_words() const {
    return check_each(words.size(), "words", [lines = words.data(), sms = sms] __device__(i64 i) {
      return lines[i].word != (sms - 1 - i / Tournament::kLines) * 2 * Tournament::kTripsPerLine;
    });
  }

  // In the order of the SMs' own numbers.
  std::vector<std::vector<double>> matrix() const {
    const std::vector<u32> ids = sm_ids.to_host();
    const std::vector<u32> totals = cycles.to_host();
    std::vector<i64> blocks(sms);
    std::iota(blocks.begin(), blocks.end(), 0);
    std::sort(blocks.begin(), blocks.end(), [&](i64 a, i64 b) { return ids[a] < ids[b]; });
    std::vector<std::vector<double>> rows;
    for (const i64 a : blocks) {
      rows.emplace_back();
      for (const i64 b : blocks) {
        rows.back().push_back(
            a == b ? 0 : totals[std::min(a, b) * sms + std::max(a, b)] / Tournament::kTrips);
      }
    }
    return rows;
  }

  i64 sms;
  DeviceArray<Line> words;
  DeviceArray<u32> cycles;
  DeviceArray<u32> sm_ids;
  SpinGuard guard;
};

struct HostTrips : Workload {
  explicit HostTrips(const Axes& axes) {
    items = axes.number("n");
    contenders = 2;
    cache = Cache::warm;
    uses_host_memory = true;
    timing = Timing::end_to_end;  // the host plays while the kernel runs
  }

  void reset() override {
    synchronize();
    *word = 0;
    guard.reset();
  }

  Check verify() override {
    return guard.unless_gave_up(check_figure("the count", *word, 2 * items));
  }

  std::shared_ptr<u32> word = pinned<u32>();
  SpinGuard guard;
};

}  // namespace contend::bench
