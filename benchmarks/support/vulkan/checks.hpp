// The checks and bounds that the Vulkan families share. Checks run on the device.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "common/index.cuh"
#include "harness/family.hpp"
#include "harness/mismatch.hpp"
#include "harness/vulkan/gpu.hpp"
#include "support/ceiling.hpp"

namespace contend::bench::vulkan {

// The count of a shader that includes common/tally.glsl, and that `dispatch` runs on `n` items with
// the given array as binding 1. Throws if the shader did not run.
u32 count_on_device(i64 n, const std::function<void(const Words& tally)>& dispatch);

Check check_same_bits(const Words& found, const Words& expected, const std::string& things);

// The same, and names the first wrong element, as a T.
template <class T = u32>
Check check_equal(const Words& found, const Words& expected, const std::string& things) {
  Check counted = check_same_bits(found, expected, things);
  if (!counted.failed()) return counted;
  const std::vector<u32> is = found.to_host();
  const std::vector<u32> right = expected.to_host();
  const i64 i = std::ranges::mismatch(is, right).in1 - is.begin();
  return with_first(counted, i, is_not(std::bit_cast<T>(is.at(i)), std::bit_cast<T>(right[i])));
}

// The cells are `stride` words apart.
Check check_every(const Words& cells, i64 stride, u32 expected, const std::string& things);

// For an array whose words, taken in pairs, all hold the same 64 bits.
Check check_pairs(const Words& words, u64 expected, const std::string& things);
void fill_pairs(const Words& words, u64 pair);

// The index of the input's value among the axis's values. Shaders receive this index.
int index_in(const Axis& axis, const Axes& axes);

// Only reads the input and writes that much output, and is checked for having done so. `input_sum`
// is of the input's words, as far as they fill vectors of four.
Launch stream_ceiling(const Words& input, u32 input_sum, std::size_t output_bytes);
u32 sum_of_vectors(std::span<const u32> words);

// The host's side of common/patience.glsl.
class SpinGuard {
 public:
  // How long a wait may see no progress. It covers a CPU's system suspending the lock's holder.
  static i64 patience() { return std::llround(0.15 * steps_per_second()); }
  // For a demonstration, which is expected to reach it.
  static i64 short_patience() { return std::llround(0.02 * steps_per_second()); }

  [[nodiscard]] bool gave_up() const { return waits.at(0) >> 31 != 0; }
  [[nodiscard]] Check unless_gave_up(Check answer) const {
    return gave_up() ? Check::wrong("a wait reached its deadline") : std::move(answer);
  }

  Words waits{1};
};

}  // namespace contend::bench::vulkan
