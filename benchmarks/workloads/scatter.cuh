// The input of the `scatter` family, its check, and the trial that finds a strategy's error.
#pragma once

#include <cmath>

#include "scatter/baselines.cuh"
#include "scatter/rays.cuh"
#include "support/each.cuh"
#include "support/keys.hpp"
#include "support/spin_guard.cuh"

namespace contend::bench {

constexpr u64 kValueSeed = 4;

// The timed values are 1, 2 or 3 with a random sign. Their sums stay far below 2^24, so they are
// exact in any order, and the check needs no tolerance that a lost update could hide in.
__device__ inline float whole_value(i64 i) {
  const int draw = random_below(kValueSeed, i, 6);
  return draw < 3 ? draw - 3 : draw - 2;
}

// The trial's values lie in (0, 1], and their sums round.
__device__ inline float real_value(i64 i) {
  return static_cast<float>((random_bits(kValueSeed, i) >> 11) * 0x1p-53 + 0x1p-53);
}

// The stored items again, made inside the kernel with `work` steps of arithmetic each.
struct MadeItems {
  bool rays;  // or else all for one cell
  u32 one_cell;
  u32 work;
  u32 zero;  // ties the work to the key in a way that the compiler cannot undo

  __device__ Item operator()(i64 i) const {
    return {(rays ? photon_pixel(i) : one_cell) + (churn(i, work) & zero), whole_value(i)};
  }
};

struct Scatter : Workload {
  explicit Scatter(const Axes& axes)
      : cells(axes.number("bins")),
        made{axes.is("keys", "rays"), u32(cells.size() / 2), u32(axes.number("work")), 0},
        input(2 * axes.number("n")) {
    items = axes.number("n");
    const DeviceArray<u32> source = make_keys(axes, items, cells.size());
    check(
        cudaMemcpyAsync(keys(), source.data(), source.bytes(), cudaMemcpyDeviceToDevice, stream()));
    if (made.work == 0) {
      bytes = input.bytes();
      real_sums = sum_in_double(true);
    }
    whole_sums = sum_in_double(false);
    synchronize();
  }

  void reset() override {
    cells.poison();
    guard.reset();
  }

  Check verify() override { return guard.unless_gave_up(check_sums()); }

  Check check_sums() const {
    return check_each(cells.size(), "cells",
                      [found = cells.data(), expected = whole_sums.data()] __device__(i64 i) {
                        return found[i] != expected[i];
                      });
  }

  void fill_values(bool real) const {
    for_each_index(items, [=, values = values()] __device__(i64 i) {
      values[i] = real ? real_value(i) : whole_value(i);
    });
  }

  // Fills the values, and returns each cell's sum of them.
  DeviceArray<double> sum_in_double(bool real) const {
    fill_values(real);
    const DeviceArray<double> sums(cells.size());
    sums.clear();
    for_each_index(items, [to = sums.data(), item = stored()] __device__(i64 i) {
      atomicAdd(to + item(i).key, double{item(i).value});
    });
    return sums;
  }

  // Runs the strategy twice on real values, untimed.
  std::map<std::string, double> trial(const Launch& launch) {
    const DeviceArray<float> first(cells.size());
    fill_values(true);
    for (int run = 0; run < 2; ++run) {
      check(cudaMemcpyAsync(first.data(), cells.data(), cells.bytes(), cudaMemcpyDeviceToDevice,
                            stream()));
      reset();
      if (launch.reset) launch.reset();
      launch.run();
    }
    fill_values(false);
    const auto distance = [&](double weight) { return distance_from_real_sums(weight); };
    return {{"relative_error", distance(1) / distance(0)},
            {"same_bits", check_equal(cells, first, "cells").failed() ? 0 : 1}};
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
    if (made.work > 0) return launch;
    launch.verify = [this, figures = trial(launch)] { return Check{verify().error, figures}; };
    return launch;
  }

  u32* keys() const { return input.data(); }
  float* values() const { return reinterpret_cast<float*>(input.data() + items); }
  StoredItems stored() const { return {keys(), values()}; }

  DeviceArray<float> cells;
  MadeItems made;
  DeviceArray<u32> input;  // the keys and then the values, so that the ceiling reads one array
  DeviceArray<double> real_sums;
  DeviceArray<double> whole_sums;
  SpinGuard guard;
};

}  // namespace contend::bench
