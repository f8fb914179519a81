// Streams of keys whose kind, size and skew a seed chooses.
#pragma once

#include <cmath>
#include <iterator>

#include "common/index.cuh"

namespace contend::bench {

constexpr const char* kKinds[] = {"uniform", "power_law", "one_hot",  "few_hot", "runs",  "sorted",
                                  "strided", "bell",      "drifting", "rows",    "sweep", "phases"};

struct Stream {
  __host__ __device__ u32 operator()(i64 i) const {
    const auto below = [&](u64 salt, i64 index, u32 limit) {
      return random_below(seed + salt, index, limit);
    };
    const auto fraction = [&](u64 salt) { return below(salt, i, 1 << 30) / double(1 << 30); };
    const u32 uniform = below(0, i, cells);
    const bool is_hot = fraction(1) < share;
    const u32 in_order = i * cells / n;
    switch (kind) {
      case 1:  // the key of rank r has a chance in proportion to 1 / r
        return below(2, i64(pow(double(cells), fraction(1))), cells);
      case 2:
        return is_hot ? below(2, 0, cells) : uniform;
      case 3:
        return is_hot ? below(2, below(3, i, size), cells) : uniform;
      case 4:
        return below(0, i / size, cells);
      case 5:
        return in_order;
      case 6:
        return uniform / size * size;
      case 7:
        return (u64{uniform} + below(1, i, cells) + below(2, i, cells) + below(3, i, cells)) / 4;
      case 8:
        return (in_order + below(0, i, 64 * size)) % cells;
      case 9:
        return (below(0, i / size, cells) + i % size) % cells;
      case 10:
        return i * (1 + size / 16) % cells;
      case 11:
        return below(1, i >> 21, 2) == 0 ? uniform % size : uniform;
      default:
        return uniform;
    }
  }

  u64 seed;
  int kind;
  u32 cells;
  u32 size;      // of a run, a row, a stride or a set of hot keys
  double share;  // of the hot keys
  bool floats;
  i64 n;
};

inline Stream stream_for(u64 seed, int index, i64 n) {
  const auto between = [&](int draw, double least, double most) {
    return least * std::pow(most / least, random_below(seed, 8 * index + draw, 1000) / 999.0);
  };
  return {.seed = random_bits(seed, 8 * index),
          .kind = index % int(std::size(kKinds)),
          .cells = u32(between(1, 300, 1e8)),
          .size = u32(between(2, 2, 256)),
          .share = between(3, 0.002, 0.5),
          .floats = random_below(seed, 8 * index + 4, 2) == 0,
          .n = n};
}

template <class Key>
__global__ void write_keys(Stream stream, Key* keys) {
  if (thread_index() < stream.n) keys[thread_index()] = stream(thread_index());
}

}  // namespace contend::bench
