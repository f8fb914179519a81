// The input of the `scatter` family, its check, and the trial that finds a strategy's error.
#pragma once

#include <cmath>

#include "scatter/baselines.cuh"
#include "scatter/rays.cuh"
#include "support/each.cuh"
#include "support/key_rules.hpp"
#include "support/keys.hpp"
#include "support/spin_guard.cuh"

namespace contend::bench {

// The trial's values lie in (0, 1], and their sums round.
__device__ inline float real_value(i64 i) {
  return static_cast<float>((random_bits(kValueSeed, i) >> 11) * 0x1p-53 + 0x1p-53);
}

// Integers wrap, so a negative sum reads as one.
template <class Value>
__host__ __device__ double as_double(Value value) {
  if constexpr (std::is_integral_v<Value>) {
    return static_cast<std::make_signed_t<Value>>(value);
  } else {
    return static_cast<detail::SumOf<Value>>(value);
  }
}

// The stored items again, made inside the kernel with `work` steps of arithmetic each.
struct MadeItems {
  bool rays;  // or else all for one cell
  u32 one_cell;
  u32 work;
  u32 zero;  // ties the work to the key in a way that the compiler cannot undo

  __device__ Item<float> operator()(i64 i) const {
    return {(rays ? photon_pixel(i) : one_cell) + (churn(i, work) & zero),
            float(whole_value<float>(i))};
  }
};

struct Scatter : Workload {
  std::string type;
  bool one_cell = false;  // every key is the same
};

template <class Value>
struct ScatterOf : Scatter {
  // Only these have the trial, items made in the kernel, and a fixed-point form.
  static constexpr bool kFloat = std::is_same_v<Value, float>;
  static constexpr i64 kWordsPerLine = 32;

  explicit ScatterOf(const Axes& axes)
      : cells(axes.number("bins"), kContended),
        made{axes.is("keys", "rays"), u32(cells.size() / 2), u32(axes.number("work")), 0},
        key_words(ceil_div(axes.number("n"), kWordsPerLine) * kWordsPerLine),
        input(key_words + key_words * sizeof(Value) / sizeof(u32)) {
    type = axes.text("type");
    items = axes.number("n");
    one_cell = axes.is("keys", "one_bin");
    for (const char* hot :
         {"zipf", "rays", "one_bin", "late_hot", "strided", "two_keys", "padded"}) {
      if (axes.is("keys", hot)) placements = kPlacements;
    }
    // So few cells fill the cache's slices unevenly at some addresses, by 12% on an H200.
    if (cells.size() <= 2048 && !axes.has("data")) placements = kPlacements;
    input.clear();
    const DeviceArray<u32> source = make_keys(axes, items, cells.size());
    check(
        cudaMemcpyAsync(keys(), source.data(), source.bytes(), cudaMemcpyDeviceToDevice, stream()));
    if (made.work == 0) bytes = items * (sizeof(u32) + sizeof(Value));
    if (has_trial()) real_sums = sum_in_double(true);
    whole_sums = sum_in_double(false);
    synchronize();
  }

  void reset() override {
    cells.poison();
    guard.reset();
  }

  Check verify() override { return guard.unless_gave_up(explained(check_sums())); }

  Check explained(const Check& counted) const {
    if (!counted.failed()) return counted;
    const std::vector<Value> found = cells.to_host();
    const std::vector<double> right = whole_sums.to_host();
    i64 i = 0;
    while (as_double(found.at(i)) == right[i]) ++i;
    return with_first(counted, i, is_not(as_double(found[i]), right[i]));
  }

  Check check_sums() const {
    return check_each(cells.size(), "cells",
                      [found = cells.data(), expected = whole_sums.data()] __device__(i64 i) {
                        return as_double(found[i]) != expected[i];
                      });
  }

  void fill_values(bool real) const {
    for_each_index(items, [=, values = values()] __device__(i64 i) {
      values[i] = real ? Value(real_value(i)) : Value(whole_value<Value>(i));
    });
  }

  // Fills the values, and returns each cell's sum of them.
  DeviceArray<double> sum_in_double(bool real) const {
    fill_values(real);
    const DeviceArray<double> sums(cells.size());
    sums.clear();
    for_each_index(items, [to = sums.data(), item = stored()] __device__(i64 i) {
      atomicAdd(to + item(i).key, as_double(item(i).value));
    });
    return sums;
  }

  // Runs the strategy twice on real values, untimed.
  std::map<std::string, double> trial(const Launch& launch) {
    const DeviceArray<Value> first(cells.size());
    fill_values(true);
    for (int run = 0; run < 2; ++run) {
      first.copy_from(cells);
      reset_for(*this, launch);
      launch.run();
    }
    fill_values(false);
    const auto distance = [&](double weight) { return distance_from_real_sums(weight); };
    return {{"relative_error", distance(1) / distance(0)},
            {"same_bits", count_unequal(cells, first) == 0 ? 1 : 0}};
  }

  // The Euclidean distance from `weight` times the cells.
  double distance_from_real_sums(double weight) const {
    return std::sqrt(sum_over<double>(
        cells.size(), [=, found = cells.data(), exact = real_sums.data()] __device__(i64 i) {
          const double difference = weight * found[i] - exact[i];
          return difference * difference;
        }));
  }

  // The same launch, reporting its trial's figures with each check.
  Launch with_trial(Launch launch) {
    if constexpr (kFloat) {
      if (!has_trial()) return launch;
      launch.verify = [this, figures = trial(launch)] { return Check{verify().error, figures}; };
    }
    return launch;
  }

  bool has_trial() const { return kFloat && made.work == 0; }
  u32* keys() const { return input.data(); }
  Value* values() const { return reinterpret_cast<Value*>(input.data() + key_words); }
  StoredItems<Value> stored() const { return {keys(), values()}; }

  DeviceArray<Value> cells;
  MadeItems made;
  i64 key_words;           // in whole lines, so that the values are aligned as an array's would be
  DeviceArray<u32> input;  // the keys and then the values, so that the ceiling reads one array
  DeviceArray<double> real_sums;
  DeviceArray<double> whole_sums;
  SpinGuard guard;
};

}  // namespace contend::bench
