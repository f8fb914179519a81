// The `ordering` family, as far as it is the same on every back end: what each way of ordering
// rules out, the verdict on a launch, and the sweeps.
#pragma once

#include <bit>
#include <vector>

#include "common/index.cuh"
#include "harness/family.hpp"
#include "harness/mismatch.hpp"
#include "ordering/litmus.hpp"

namespace contend::bench {

// The tests in which the memory model forbids the weak outcome.
enum class Forbids { none, all_but_store_buffering, all };

struct Ordering {
  const char* name;
  const char* about;
  Forbids forbids;
};

constexpr Ordering kNoOrdering{"relaxed", "Relaxed atomics, and no fence", Forbids::none};
constexpr Ordering kBlockFence{
    "block_fence", "A fence at block scope, which is too narrow for threads in different blocks",
    Forbids::none};
constexpr Ordering kAcquireRelease{"acq_rel", "Release stores and acquire loads",
                                   Forbids::all_but_store_buffering};
constexpr Ordering kDeviceFence{"acq_rel_fence",
                                "An acquire-release fence at device scope between the two accesses",
                                Forbids::all_but_store_buffering};
constexpr Ordering kSequentialFence{
    "seq_cst_fence", "A sequentially consistent fence at device scope, like __threadfence",
    Forbids::all};
constexpr Ordering kModifying{"read_modify_write",
                              "Each access is an acquire-release read-modify-write", Forbids::all};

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

inline Family ordering_family(const char* backend) {
  return {.name = "ordering",
          .question = "Which memory fences are really needed?",
          .unit = "us",
          .item = "instance",
          .peer = kModifying.name,
          .figures = {{"overlapped_per_million",
                       "Test instances per million in which the two threads overlapped in time"}},
          .backend = backend};
}

inline std::vector<Range> ordering_ranges() {
  return {{"test"}, {"stress", 0, 1024}, {"n", kLitmusInstances, 1 << 21, 1 << 12}};
}

inline std::string ordering_refusal(const std::string& /*strategy*/, const Axes& axes) {
  if (axes.number("n") * axes.number("stress") > 1 << 26)
    return "so much stress would take too long";
  return std::has_single_bit(u64(axes.number("n"))) ? "" : "n must be a power of two";
}

// So many instances that they queue at the cache. With a quarter of them, an H100 shows the weak
// outcomes at least fifteen times less often.
inline Sweep ordering_sweep(bool stressed) {
  return {
      .title = stressed
                   ? "Litmus tests, while other threads stress the memory system with atomic adds"
                   : "Litmus tests, with no extra stress on the memory system",
      .preset = stressed ? Preset::quick : Preset::full,
      .inputs = cross({{"test", {"message_passing", "store_buffering", "load_buffering"}},
                       {"stress", {stressed ? 4 : 0}},
                       {"n", {1 << 18}}})};
}

}  // namespace contend::bench
