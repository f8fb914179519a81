// What `splat` and `deposit` share: an output of records of floats, and its check.
#pragma once

#include <cmath>

#include "common/records.cuh"
#include "support/each.cuh"
#include "support/in_kernel.hpp"

namespace contend::bench {

// `Input` derives from it. It has `threads`, a multiple of kGranule, and a function
// queue<Adder>(sums, first, end) that launches the kernel for those threads.
template <class Input, int N>
struct RecordSums : Workload {
  static constexpr i64 kGranule = 256;
  // Of the magnitude of all that a record gets. Rounding stays far below it, and a lost update of
  // average size exceeds it while a record gets fewer than some thousands.
  static constexpr double kTolerance = 0x1p-16;

  void expect_sums(i64 records) {
    cache = Cache::warm;
    sums = DeviceArray<float>(records * N);
    exact = DeviceArray<double>(records * (N + 1));
    exact.clear();
    in_pieces(input().threads, kGranule, [this](i64 first, i64 end) {
      input().template queue<AddInDouble>(exact.data(), first, end);
    })();
  }

  void reset() override { sums.clear(); }

  Check verify() override { return check_sums(); }

  Check check_sums() const {
    return check_each(sums.size(), "sums",
                      [found = sums.data(), exact = exact.data()] __device__(i64 i) {
                        const double* record = exact + i / N * (N + 1);
                        return !(fabs(found[i] - record[i % N]) <= kTolerance * record[N]);
                      });
  }

  template <class Adder>
  static Launch adding(Input& w) {
    return {in_pieces(w.threads, kGranule, [&w](i64 first, i64 end) {
      w.template queue<Adder>(w.sums.data(), first, end);
    })};
  }

  static Launch without_atomics(Input& w) {
    const DeviceArray<float> totals(w.threads);
    return {.run = in_pieces(w.threads, kGranule,
                             [=, &w](i64 first, i64 end) {
                               w.template queue<AddToRegister>(totals.data() + first, first, end);
                             }),
            .reset = [=] { totals.poison(); },
            .verify = [=, &w] { return w.check_totals(totals); }};
  }

  Check check_totals(const DeviceArray<float>& totals) const {
    const double found = sum_over<double>(
        totals.size(), [totals = totals.data()] __device__(i64 i) { return totals[i]; });
    const double expected = sum_over<double>(
        sums.size() / N,
        [exact = exact.data()] __device__(i64 i) { return exact[i * (N + 1) + N]; });
    if (std::fabs(found - expected) <= kTolerance * expected) return {};
    return Check::wrong("the magnitude of all values " + is_not(found, expected));
  }

  const Input& input() const { return static_cast<const Input&>(*this); }

  DeviceArray<float> sums;
  DeviceArray<double> exact;
};

}  // namespace contend::bench
