// The input of the `rows` family, its check, and the trial that finds a strategy's error.
#pragma once

#include <cmath>

#include "rows/baselines.cuh"
#include "support/each.cuh"
#include "support/key_rules.hpp"
#include "support/keys.hpp"
#include "support/sorting.hpp"

namespace contend::bench {

// Two kinds differ from the other families'. Zipf keys have s = 1.1, as a text's tokens do. With
// eight keys per row, uniform keys name each row exactly eight times, as in a mixture of experts.
inline DeviceArray<u32> make_row_keys(const Axes& axes, i64 n, i64 bins) {
  if (!axes.is("keys", "uniform") || n != 8 * bins) {
    return make_keys(axes.with("skew_percent", "110"), n, bins);
  }
  const DeviceArray<u32> keys(n);
  for_each_index(n, [keys = keys.data()] __device__(i64 i) { keys[i] = i / 8; });
  return shuffled_copy(keys);
}

inline bool has_hot_rows(const Axes& axes) {
  return axes.is("keys", "zipf") || axes.is("keys", "padded") || axes.number("bins") <= 256;
}

// A granule for in_pieces().
constexpr i64 kLeastRows = 64;

struct RowsInput : Workload {
  bool is_bf16 = false;
};

template <class Value>
struct RowsOf : RowsInput {
  static constexpr float kStart = 1;  // of every cell, so that overwriting it is no way to add
  static constexpr u32 kUntouched = 0xFFFFFFFFU;
  static constexpr u32 kMostExactUpdates = 1024;  // of one bf16 cell

  explicit RowsOf(const Axes& axes)
      : n(axes.number("n")),
        width(axes.number("width")),
        bins(axes.number("bins")),
        key_bytes(ceil_div(n * sizeof(i64), 128) * 128),
        slots(bins),
        cells(i64{bins} * width, kContended) {
    is_bf16 = sizeof(Value) == 2;
    items = n;
    bytes = n * (sizeof(i64) + width * sizeof(Value));
    if (has_hot_rows(axes)) placements = kPlacements;
    if (axes.has("data")) placements = 0;  // `advise` tries only one address, to be quick
    const DeviceArray<u32> narrow_keys = make_row_keys(axes, n, bins);
    counts = count_keys(narrow_keys, bins);
    touched_bytes = number_touched_rows() * width * sizeof(Value);
    input =
        DeviceArray<char>(ceil_div(key_bytes + bytes - n * sizeof(i64) + touched_bytes, 16) * 16);
    input.clear();
    widen(narrow_keys);
    real_sums = sum_in_double(true);
    whole_sums = sum_in_double(false);
    synchronize();
  }

  void reset() override { fill_with(cells, Value(float{kStart})); }
  Check verify() override { return check_sums(); }

  // Only the rows that some key names have expected sums. This gives each its place among them.
  i64 number_touched_rows() const {
    const DeviceArray<u32> next(1);
    next.clear();
    for_each_index(
        bins, [slots = slots.data(), counts = counts.data(), next = next.data()] __device__(
                  i64 row) { slots[row] = counts[row] == 0 ? kUntouched : atomicAdd(next, 1U); });
    return next.at(0);
  }

  void widen(const DeviceArray<u32>& narrow) const {
    for_each_index(n, [to = keys(), from = narrow.data()] __device__(i64 i) { to[i] = from[i]; });
  }

  // The timed values are small whole numbers with random signs, whose sums are exact in any order.
  // A bf16 sum is exact only up to 256, so a row with over 1,024 updates gets a value in only that
  // many of them per cell, and zero in the rest. The trial's values lie in (0, 1].
  void fill_values(bool real) {
    has_unchecked_cells = false;
    for_each_index(i64{n} * width, [real, n = n, width = width, values = values(), keys = keys(),
                                    counts = counts.data()] __device__(i64 i) {
      if (real) {
        values[i] = (random_below(kValueSeed, i, 1 << 24) + 1) * 0x1p-24F;
        return;
      }
      const u32 item = static_cast<u32>(i) / width;
      const bool has_value =
          sizeof(Value) == 4 || item == n - 1 ||
          random_below(kValueSeed + 1, i, counts[keys[item]]) < kMostExactUpdates;
      values[i] = static_cast<float>(has_value ? whole_value<Value>(i) : 0);
    });
  }

  // Adding zeros changes no word, so a compare-and-swap loop would seldom retry. This gives the odd
  // columns of each hot row +1 and -1 in turn, which keeps their sums small enough to change with
  // every add. Such a sum may round, so only the even cell of each pair is then checked. One atomic
  // writes both.
  void cause_retries() {
    has_unchecked_cells = true;
    const DeviceArray<u32> turns(bins);
    turns.clear();
    for_each_index(n, [width = width, values = values(), keys = keys(), counts = counts.data(),
                       turns = turns.data()] __device__(i64 item) {
      if (counts[keys[item]] <= kMostExactUpdates) return;
      const float value = atomicAdd(turns + keys[item], 1U) % 2 == 0 ? 1 : -1;
      for (u32 column = 1; column < width; column += 2) values[item * width + column] = value;
    });
    synchronize();
  }

  // Fills the values, and returns the sums of them in the touched rows. Each thread sums a stretch
  // of one column for as long as the key stays the same.
  DeviceArray<double> sum_in_double(bool real) {
    constexpr u32 kStretch = 16;
    fill_values(real);
    const DeviceArray<double> sums(touched_bytes / sizeof(Value));
    sums.clear();
    for_each_index(ceil_div(n, kStretch) * width, [to = sums.data(), slots = slots.data(),
                                                   from = rows(0, n)] __device__(i64 thread) {
      const u32 column = static_cast<u32>(thread) % from.width;
      const u32 first = static_cast<u32>(thread) / from.width * kStretch;
      const u32 end = min(first + kStretch, from.n);
      double sum = 0;
      for (u32 i = first; i < end; ++i) {
        sum += static_cast<float>(from.values[i64{i} * from.width + column]);
        if (i + 1 < end && from.keys[i + 1] == from.keys[i]) continue;
        atomicAdd(to + i64{slots[from.keys[i]]} * from.width + column, sum);
        sum = 0;
      }
    });
    return sums;
  }

  // A cell's right value, given the sums of the touched rows.
  struct Expected {
    const double* sums;
    const u32* slots;
    u32 width;

    __device__ double added(i64 cell) const {
      const u32 slot = slots[static_cast<u32>(cell) / width];
      return slot == kUntouched ? 0 : sums[i64{slot} * width + static_cast<u32>(cell) % width];
    }
    __device__ double error(i64 cell, Value found) const {
      return static_cast<float>(found) - (kStart + added(cell));
    }
  };

  Check check_sums() const {
    const Expected expected{whole_sums.data(), slots.data(), width};
    const u32* hits = has_unchecked_cells ? counts.data() : nullptr;
    return check_each(cells.size(), "cells", [=, found = cells.data()] __device__(i64 i) {
      if (hits != nullptr && i % 2 == 1 && hits[i / expected.width] > kMostExactUpdates)
        return false;
      return expected.error(i, found[i]) != 0;
    });
  }

  u64 hash_of_cells() const {
    return sum_over(cells.size(), [cells = cells.data()] __device__(i64 i) {
      return random_bits(__float_as_uint(static_cast<float>(cells[i])), i);
    });
  }

  // The Euclidean norm of the errors, divided by the norm of the sums.
  double relative_error() const {
    const Expected expected{real_sums.data(), slots.data(), width};
    const double errors =
        sum_over<double>(cells.size(), [=, found = cells.data()] __device__(i64 i) {
          return expected.error(i, found[i]) * expected.error(i, found[i]);
        });
    const double sums =
        sum_over<double>(real_sums.size(),
                         [sums = real_sums.data()] __device__(i64 i) { return sums[i] * sums[i]; });
    return std::sqrt(errors / sums);
  }

  // Runs the strategy twice on real values, untimed, and reports the outcome with each check.
  Launch with_trial(Launch launch) {
    fill_values(true);
    u64 hashes[2];
    for (u64& hash : hashes) {
      reset_for(*this, launch);
      launch.run();
      hash = hash_of_cells();
    }
    const std::map<std::string, double> figures{{"relative_error", relative_error()},
                                                {"same_bits", hashes[0] == hashes[1] ? 1 : 0}};
    fill_values(false);
    launch.verify = [this, figures] { return Check{verify().error, figures}; };
    return launch;
  }

  i64* keys() const { return reinterpret_cast<i64*>(input.data()); }
  Value* values() const { return reinterpret_cast<Value*>(input.data() + key_bytes); }
  RowsToAdd<Value> rows(i64 first, i64 end) const {
    return {keys() + first, values() + first * width, cells.data(), u32(end - first), width};
  }

  u32 n;
  u32 width;
  u32 bins;
  i64 key_bytes;  // in whole lines, so that the values are aligned as an array's would be
  i64 touched_bytes = 0;
  bool has_unchecked_cells = false;
  DeviceArray<u32> counts;
  DeviceArray<u32> slots;
  DeviceArray<Value> cells;
  // The keys, the values, and as many bytes as the touched rows have: what the ceiling reads.
  DeviceArray<char> input;
  DeviceArray<double> real_sums;
  DeviceArray<double> whole_sums;
};

}  // namespace contend::bench
