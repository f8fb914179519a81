// The input of the `select` family, and the check of its output.
//
// An item is its own index, scrambled, with the top bit set if it is to be kept. So the check can
// tell where each output came from, whatever the order.
#pragma once

#include <cmath>

#include "harness/axes.hpp"
#include "support/each.cuh"

namespace contend::bench {

constexpr u32 kKeptBit = 1U << 31;
constexpr u32 kScramble = 0x9E3779B1U;
constexpr u32 kUnscramble = 0x0E8B2F51U;
static_assert(kScramble * kUnscramble == 1);

struct IsKept {
  __host__ __device__ bool operator()(u32 item) const { return (item & kKeptBit) != 0; }
};

__host__ __device__ inline u32 index_of(u32 item) { return item * kUnscramble & ~kKeptBit; }

// Returns how many are to be kept. Clustered, they are a square in the middle of a square frame.
inline i64 fill_items(u32* items, i64 n, i64 keep_ppm, bool clustered) {
  constexpr u64 kSeed = 2;
  const i64 side = std::llround(std::sqrt(n));
  const u64 patch = std::llround(std::sqrt(n * 1e-6 * keep_ppm));
  const i64 margin = (side - patch) / 2;
  return sum_over(n, [=] __device__(i64 i) {
    const bool kept = clustered ? u64(i % side - margin) < patch && u64(i / side - margin) < patch
                                : random_below(kSeed, i, 1'000'000) < keep_ppm;
    items[i] = (static_cast<u32>(i) * kScramble & ~kKeptBit) | (kept ? kKeptBit : 0);
    return kept;
  });
}

// Each output must be a kept input, and none may come twice. With the count, that is exact.
inline Check check_outputs(const u32* input, i64 n, const u32* output, i64 kept, u32* seen,
                           bool ordered) {
  return check_each(kept, "outputs", [=] __device__(i64 i) {
    const u32 item = output[i];
    const u32 index = index_of(item);
    if (!IsKept{}(item) || index >= n || input[index] != item) return true;
    if (ordered) return i > 0 && index_of(output[i - 1]) >= index;
    const u32 bit = 1U << index % 32;
    return (atomicOr(seen + index / 32, bit) & bit) != 0;
  });
}

// The same rules on the host, to say which output is the first to break one.
inline Check first_wrong_output(const Check& counted, const DeviceArray<u32>& input,
                                const DeviceArray<u32>& output, i64 kept, bool ordered) {
  const std::vector<u32> items = input.to_host();
  const std::vector<u32> outputs = output.to_host();
  std::vector<bool> seen(items.size());
  auto next_kept = items.begin();
  for (i64 i = 0; i < kept; ++i) {
    const u32 item = outputs[i];
    const u32 index = index_of(item);
    if (ordered) {
      next_kept = std::find_if(next_kept, items.end(), IsKept{});
      if (const u32 right = *next_kept++; item != right)
        return with_first(counted, i, is_not(item, right));
    } else if (!IsKept{}(item) || index >= items.size() || items[index] != item) {
      return with_first(counted, i, "is " + exactly(item) + ", not one of the items to keep");
    } else if (seen[index]) {
      return with_first(counted, i, "is " + exactly(item) + ", which an earlier output is too");
    }
    seen[index] = true;
  }
  return counted;
}

struct Selecting : Workload {
  explicit Selecting(const Axes& axes)
      : input(axes.number("n")),
        kept(fill_items(input.data(), input.size(), axes.number("keep_ppm"),
                        axes.is("layout", "clustered"))),
        output(input.size()),
        seen(ceil_div(input.size(), 32)) {
    items = input.size();
    bytes = input.bytes();
    cache = axes.is("cache", "warm") ? Cache::warm : Cache::cold;
    placements = kPlacements;
  }

  void reset() override {
    count.poison();
    check(cudaMemsetAsync(output.data(), 0, kept * sizeof(u32), stream()));
  }

  Check verify() override { return verify_output(false); }

  Check verify_output(bool ordered) const {
    const Check counted = check_figure("the count", count.at(0), kept);
    if (counted.failed()) return counted;
    seen.clear();
    const Check each =
        check_outputs(input.data(), items, output.data(), kept, seen.data(), ordered);
    return each.failed() ? first_wrong_output(each, input, output, kept, ordered) : each;
  }

  // The same launch, which also checks that the output is in the input's order.
  Launch in_order(Launch launch) const {
    launch.verify = [this] { return verify_output(true); };
    return launch;
  }

  u64* counter() const { return reinterpret_cast<u64*>(count.data()); }

  DeviceArray<u32> input;
  i64 kept;
  DeviceArray<u32> output;
  DeviceArray<u32> seen;
  DeviceArray<i64> count{1, kContended};
};

}  // namespace contend::bench
