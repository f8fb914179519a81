// Seeded keys in the shapes that take different paths through the kernels.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "contend/detail/engines/short_input.cuh"
#include "library/buffer.cuh"

namespace contend::test {

enum class Shape { uniform, skewed, runs, one_bin, stray };
constexpr Shape kShapes[] = {Shape::uniform, Shape::skewed, Shape::runs, Shape::one_bin,
                             Shape::stray};

template <class Key>
std::vector<Key> make_keys(Shape shape, std::int64_t n, std::int64_t bins, unsigned seed) {
  std::mt19937_64 random(seed);
  std::vector<Key> keys(n);
  std::uint64_t key = bins - 1;
  const std::uint64_t mean_run = 1 << (1 + seed % 8);
  for (Key& next : keys) {
    const std::uint64_t bits = random();
    const std::uint64_t any_bin = (bits >> 32) * bins >> 32;
    if (shape == Shape::uniform) key = any_bin;
    if (shape == Shape::skewed) key = any_bin >> bits % 24;
    if (shape == Shape::runs && bits % mean_run == 0) key = any_bin;
    if (shape == Shape::stray) {
      // Just past the end, negative, in range only if truncated to 32 bits, and anything at all.
      const std::uint64_t choices[] = {any_bin, bins + bits / 8 % 2, ~any_bin,
                                       any_bin + (1ULL << 32), bits};
      key = choices[bits % 5];
    }
    next = static_cast<Key>(key);
  }
  return keys;
}

// Streams that take turns, and each move on by one bin at a time.
template <class Key>
std::vector<Key> sweeping_keys(std::int64_t n, std::int64_t bins, int streams) {
  std::vector<Key> keys(n);
  for (std::int64_t i = 0; i < n; ++i)
    keys[i] = (i / streams + i % streams * (bins / streams)) % bins;
  return keys;
}

// A sweep through the bins, with stretches of other kinds in it: a drifting window, short and long
// runs, a short cycle, and keys that have no bin. A hot key may come all over it.
inline std::vector<int> partly_coalescing_keys(std::int64_t n, int bins, bool has_hot_key) {
  std::mt19937 random(bins);
  std::vector<int> keys = sweeping_keys<int>(n, bins, 1);
  for (int i = 0; i < n; ++i) {
    const int others[] = {i / 64 % bins + static_cast<int>(random() % 128), i / 4 % bins,
                          i / 999 % bins, i % 500, i % 3 == 0 ? -1 : keys[i]};
    if (const unsigned stretch = i / 40'009 % 17; stretch < std::size(others))
      keys[i] = others[stretch];
    if (has_hot_key && random() % 16 == 0) keys[i] = 77;
  }
  return keys;
}

template <class Key>
bool in_range(Key key, std::int64_t bins) {
  return static_cast<std::uint64_t>(key) < static_cast<std::uint64_t>(bins);
}

// From one item to `most`, spread evenly over the orders of magnitude.
inline std::int64_t any_size(std::mt19937& random, std::int64_t most) {
  return static_cast<std::int64_t>(std::pow(most, random() * 0x1p-32));
}

// Where a short input's blocks get one more row, and where it stops being short.
inline std::vector<std::int64_t> lengths_around_short() {
  using namespace detail;
  Device device;
  ok(current_device(device));
  const std::int64_t row = std::int64_t{kCacheThreads} * kShortBlocksPerSm * device.sm_count;
  return {row, row + 1, 3 * row - 1, kMostShortRows * row, kMostShortRows * row + 1};
}

}  // namespace contend::test
