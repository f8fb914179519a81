// The input of a minimum or maximum by key, and its check. `scatter` and `rows` share it.
#pragma once

#include <type_traits>

#include "harness/strategy.hpp"
#include "support/each.cuh"
#include "support/key_rules.hpp"

namespace contend::bench {

// The values are whole numbers of both signs. By the axis `values`, they are random or ascending.
// Every ascending value raises a maximum, so reading the cell first saves no atomic.
struct ExtremeValues {
  static constexpr int kFarthest = 1 << 30;
  static constexpr int kRandomRange = 1 << 24;

  // The last item wins its cells, so that the check notices if it is dropped.
  __device__ int operator()(i64 element) const {
    const i64 item = element / width;
    if (item == n - 1) return best();
    if (ascending) return static_cast<int>(item - n / 2);
    return static_cast<int>(random_below(kValueSeed, element, kRandomRange)) - kRandomRange / 2;
  }

  // Most cells start below any maximum, or above any minimum. A few start among the values, so that
  // the check notices if the old contents are ignored.
  __device__ int start(i64 cell) const { return cell % 61 == 0 ? 0 : -best(); }
  __device__ int best() const { return is_max ? kFarthest : -kFarthest; }

  i64 n;
  u32 width;
  bool is_max;
  bool ascending;
};

// A cell of `scatter` is a row of width 1.
template <class Key, class Value>
struct Extremes : Workload {
  Extremes(const Axes& axes, const DeviceArray<u32>& narrow_keys, u32 width)
      : made{narrow_keys.size(), width, axes.is("op", "max"), axes.is("values", "ascending")},
        bins(axes.number("bins")),
        keys(converted<Key>(narrow_keys)),
        values(made.n * width),
        cells(bins * width, kContended) {
    items = made.n;
    bytes = keys.bytes() + values.bytes();
    if (axes.is("keys", "zipf")) placements = kPlacements;
    expected = converted<Value>(fill_values());
  }

  void reset() override { fill_with_start(cells); }
  Check verify() override { return check_equal(cells, expected, "cells"); }

  template <class Cell>
  void fill_with_start(const DeviceArray<Cell>& array) const {
    for_each_index(array.size(), [to = array.data(), made = made] __device__(i64 i) {
      to[i] = static_cast<Cell>(made.start(i));
    });
  }

  // Returns each cell's answer, found among integers. Rounding them to floats keeps their order.
  DeviceArray<int> fill_values() const {
    const DeviceArray<int> answers(cells.size());
    fill_with_start(answers);
    for_each_index(values.size(), [to = answers.data(), keys = keys.data(), values = values.data(),
                                   made = made] __device__(i64 i) {
      values[i] = static_cast<Value>(made(i));
      int* cell = to + i64{keys[i / made.width]} * made.width + i % made.width;
      made.is_max ? atomicMax(cell, made(i)) : atomicMin(cell, made(i));
    });
    return answers;
  }

  // Calls `prepare` with std::true_type for a maximum, or std::false_type for a minimum.
  template <class PrepareOp>
  Launch visit_op(PrepareOp prepare) const {
    return made.is_max ? prepare(std::true_type{}) : prepare(std::false_type{});
  }

  ExtremeValues made;
  i64 bins;
  DeviceArray<Key> keys;
  DeviceArray<Value> values;
  DeviceArray<Value> cells;
  DeviceArray<Value> expected;
};

inline Strategy atomic_ref_strategy() {
  return {
      .name = "libcudacxx",
      .about =
          "cuda::atomic_ref's fetch_min or fetch_max, which for floats is a compare-and-swap loop",
      .title = "cuda::atomic_ref"};
}

inline bool asks_for_extremes(const Axes& axes) {
  return axes.is("op", "min") || axes.is("op", "max");
}

}  // namespace contend::bench
