// The input of the `rows` family in which each row is gathered from a table, and its check.
#pragma once

#include "contend/inputs.cuh"
#include "rows/input.cuh"

namespace contend::bench {

// A graph's edges: output[keys[i], :] += weights[i] * table[sources[i], :]. The table has as many
// rows as the output, and the sources are uniform. The table and the weights hold small whole
// numbers other than zero, so the sums are exact in any order, and every edge changes its row.
template <bool kWeighted>
struct Gathered : Workload {
  static constexpr int kStart = 1;  // of every cell, so that overwriting it is no way to add
  static constexpr u64 kSourceSeed = 14;

  explicit Gathered(const Axes& axes)
      : n(axes.number("n")),
        width(axes.number("width")),
        bins(axes.number("bins")),
        targets(converted<i64>(make_row_keys(axes, n, bins))),
        sources(n),
        weights(n),
        table(i64{bins} * width),
        cells(table.size(), kContended) {
    items = n;
    if (has_hot_rows(axes)) placements = kPlacements;
    fill_input();
    expected = converted<float>(sum_in_integers());
  }

  void reset() override { fill_with(cells, float{kStart}); }
  Check verify() override { return check_equal(cells, expected, "cells"); }

  void fill_input() const {
    for_each_index(table.size(),
                   [to = table.data()] __device__(i64 i) { to[i] = whole_value<float>(i); });
    for_each_index(n, [sources = sources.data(), weights = weights.data(), bins = bins,
                       first = table.size(), weighted = kWeighted] __device__(i64 i) {
      sources[i] = random_below(kSourceSeed, i, bins);
      weights[i] = weighted ? whole_value<float>(first + i) : 1;
    });
  }

  DeviceArray<int> sum_in_integers() const {
    const DeviceArray<int> sums(cells.size());
    fill_with(sums, int{kStart});
    for_each_index(i64{n} * width, [to = sums.data(), from = rows(0, n)] __device__(i64 element) {
      const i64 i = element / from.width;
      const i64 column = element % from.width;
      const float value = from.weights[i] * from.table[from.sources[i] * from.width + column];
      atomicAdd(to + from.keys[i] * from.width + column, static_cast<int>(value));
    });
    return sums;
  }

  i64* keys() const { return targets.data(); }

  // As the library takes them.
  auto values() const {
    const auto from_table = gathered(table.data(), bins, sources.data());
    if constexpr (kWeighted) {
      return weighted(from_table, weights.data());
    } else {
      return from_table;
    }
  }

  RowsToGather<kWeighted> rows(i64 first, i64 end) const {
    return {keys() + first, sources.data() + first, weights.data() + first,
            table.data(),   cells.data(),           u32(end - first),
            width};
  }

  u32 n;
  u32 width;
  u32 bins;
  DeviceArray<i64> targets;
  DeviceArray<i64> sources;
  DeviceArray<float> weights;
  DeviceArray<float> table;
  DeviceArray<float> cells;
  DeviceArray<float> expected;
};

}  // namespace contend::bench
