// Inputs that the host makes, and the checks and bounds that the Vulkan families share.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "common/index.cuh"
#include "harness/family.hpp"
#include "harness/mismatch.hpp"
#include "harness/vulkan/gpu.hpp"
#include "support/ceiling.hpp"

namespace contend::bench::vulkan {

// The very keys of support/keys.hpp, for uniform, sorted, zipf and one_bin.
std::vector<u32> make_keys(const Axes& axes, i64 n, i64 bins);

template <class T>
Check check_equal(const Words& array, const std::vector<T>& expected, const std::string& things) {
  const std::vector<T> found = array.to_host<T>();
  const i64 first = std::ranges::mismatch(found, expected).in1 - found.begin();
  if (first == array.size()) return {};
  i64 wrong = 0;
  for (i64 i = first; i < array.size(); ++i) wrong += found[i] != expected[i];
  return with_first(check_none_wrong(wrong, array.size(), things), first,
                    is_not(found[first], expected[first]));
}

// On the device, for arrays too large to read back. The cells are `stride` words apart.
Check check_every(const Words& cells, i64 stride, u32 expected, const std::string& things);

// For an array whose words, taken in pairs, all hold the same 64 bits.
Check check_pairs(const Words& words, u64 expected, const std::string& things);
void fill_pairs(const Words& words, u64 pair);

// The place of the input's value among the axis's, which is how a shader is told of it.
int index_in(const Axis& axis, const Axes& axes);

// Only reads the input and writes that much output, and is checked for having done so. `input_sum`
// is of the input's words, as far as they fill vectors of four.
Launch stream_ceiling(const Words& input, u32 input_sum, std::size_t output_bytes);
u32 sum_of_vectors(const std::vector<u32>& words);

// The host's side of common/patience.glsl.
class SpinGuard {
 public:
  // For a demonstration, which is expected to reach it.
  static constexpr i64 kFewTries = 1 << 14;

  // Either is about a second. A CPU tries much faster, and its system may suspend the lock's
  // holder.
  static i64 most_tries() { return gpu().software ? 1 << 27 : 1 << 20; }

  [[nodiscard]] bool gave_up() const { return aborted.at(0) != 0; }
  [[nodiscard]] Check unless_gave_up(Check answer) const {
    return gave_up() ? Check::wrong("a wait reached its limit of tries") : std::move(answer);
  }

  Words aborted{1};
};

}  // namespace contend::bench::vulkan
