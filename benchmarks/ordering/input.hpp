// The input of the `ordering` family, and the verdict on a launch, on any back end.
#pragma once

#include <bit>
#include <vector>

#include "common/index.cuh"
#include "harness/axes.hpp"
#include "harness/mismatch.hpp"
#include "harness/workload.hpp"
#include "ordering/litmus.hpp"

namespace contend::bench {

// The tests in which the memory model forbids the weak outcome.
enum class Forbids { none, all_but_store_buffering, all };

struct LitmusInput : Workload {
  explicit LitmusInput(const Axes& axes)
      : test(axes.is("test", "message_passing")   ? LitmusTest::message_passing
             : axes.is("test", "store_buffering") ? LitmusTest::store_buffering
                                                  : LitmusTest::load_buffering),
        stress(axes.number("stress")) {
    items = axes.number("n");
    contenders = 2 * items;
    cache = Cache::warm;
    placements = kPlacements;
  }

  [[nodiscard]] i64 pairs() const { return items / kLitmusInstances; }
  [[nodiscard]] int word_bits() const { return 1 + std::countr_zero(u64(items)); }
  [[nodiscard]] u32 weak_y() const { return test == LitmusTest::store_buffering ? 0 : 1; }
  [[nodiscard]] u32 weak_x() const { return test == LitmusTest::load_buffering ? 1 : 0; }

  // The opposite of the weak outcome needs the two parties to overlap in time. It shows how many
  // instances had a chance to go wrong.
  [[nodiscard]] Check judge(const std::vector<u32>& y_reads, const std::vector<u32>& x_reads,
                            Forbids forbids) const {
    i64 impossible = 0;
    i64 weak = 0;
    i64 overlapped = 0;
    for (i64 i = 0; i < items; ++i) {
      impossible += (y_reads[i] | x_reads[i]) > 1 ? 1 : 0;
      weak += y_reads[i] == weak_y() && x_reads[i] == weak_x() ? 1 : 0;
      overlapped += y_reads[i] != weak_y() && x_reads[i] != weak_x() ? 1 : 0;
    }
    Check check = check_none_wrong(impossible, items, "pairs of reads");
    if (check.failed()) return check;
    const bool forbidden =
        test == LitmusTest::store_buffering ? forbids == Forbids::all : forbids != Forbids::none;
    if (forbidden && weak > 0) {
      return Check::wrong(exactly(weak) + " of " + exactly(items) +
                          " instances had the weak outcome, which the memory model forbids");
    }
    const double each = 1e6 / static_cast<double>(items);
    check.counters = {{"weak_per_million", each * static_cast<double>(weak)},
                      {"overlapped_per_million", each * static_cast<double>(overlapped)}};
    if (!forbidden) check.counters["demonstration"] = 1;
    return check;
  }

  LitmusTest test;
  u32 stress;
};

}  // namespace contend::bench
