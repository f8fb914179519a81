// The `atomics` inputs on which each invocation owns its cells: by operation, type, memory and
// order.
#pragma once

#include <bit>

#include "support/vulkan/checks.hpp"

namespace contend::bench::vulkan {

// In the order of atomics/passes.comp.
inline const Axis kPassOperations{
    "op", {"add", "min", "max", "and", "or", "xor", "exchange", "cas", "cas_failing", "cas_loop"}};

struct OwnedCells : Workload {
  static constexpr i64 kThreads = 256;
  static constexpr i64 kCellsPerThread = 4;

  explicit OwnedCells(const Axes& axes)
      : axes(axes),
        is_wide(axes.text("type").ends_with("64")),
        passes(axes.number("passes")),
        cells(axes.number("footprint") / 4),
        sums(cells.size() / (is_wide ? 2 : 1) / kCellsPerThread) {
    items = sums.size() * kCellsPerThread * passes;
    cache = cells.bytes() <= 16 << 20 ? Cache::warm : Cache::cold;
  }

  // The bits of a cell after so many passes.
  [[nodiscard]] u64 model(i64 done) const {
    const std::string& op = axes.text("op");
    if (axes.is("type", "f32")) return std::bit_cast<u32>(static_cast<float>(1 + done));
    if (axes.is("type", "f64")) return std::bit_cast<u64>(static_cast<double>(1 + done));
    if (op == "or" || op == "xor") return (1ULL << done) - 1;
    if (op == "and") return (is_wide ? ~0ULL : ~0U) ^ ((1ULL << done) - 1);
    if (op == "cas_failing") return 7;
    return op == "min" ? 100 - done : 1 + done;
  }

  // Eight bytes of the array.
  [[nodiscard]] u64 pair_after(i64 done) const {
    return is_wide ? model(done) : model(done) * 0x1'0000'0001;
  }

  void reset() override {
    fill_pairs(cells, pair_after(0));
    sums.poison();
  }

  Check verify() override { return check_pairs(cells, pair_after(passes), "words"); }

  [[nodiscard]] Check check_results() const {
    u32 sum = 0;
    for (i64 pass = 0; pass < passes; ++pass) sum += model(pass) + (model(pass) >> 32);
    return check_every(sums, 1, kCellsPerThread * sum, "invocations' results");
  }

  [[nodiscard]] std::string variant() const {
    if (axes.has("order")) return axes.text("order") + "_" + axes.text("scope");
    if (axes.is("memory", "shared") && !gpu().shared_adds.contains(axes.text("type"))) {
      throw Skip("needs atomic adds of " + axes.text("type") +
                 " in shared memory, which this device lacks");
    }
    return axes.text("memory") + "_" + axes.text("type");
  }

  Launch passing(bool uses_result, i64 count) {
    const Kernel kernel("passes." + variant(), kThreads, 1,
                        {index_in(kPassOperations, axes), uses_result ? 1 : 0});
    const i64 bank_ways = axes.has("bank_ways") ? axes.number("bank_ways") : 1;
    return {.run =
                [=, this] {
                  kernel.dispatch(sums.size() / kThreads, {cells, sums}, {count, bank_ways});
                },
            .verify =
                [=, this] {
                  const Check ends = verify();
                  return ends.failed() || !uses_result ? ends : check_results();
                }};
  }

  Axes axes;
  bool is_wide;
  i64 passes;
  Words cells;
  Words sums;
};

}  // namespace contend::bench::vulkan
