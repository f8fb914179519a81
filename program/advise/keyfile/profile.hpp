// What a sequence of keys means for contention. docs/key-files.md defines each figure.
#pragma once

#include <cstdint>
#include <string>

namespace contend::bench {

struct Profile {
  std::int64_t count = 0, distinct = 0;
  std::string min, max;  // exact decimals of the file's own values: any int64 or uint64
  double entropy_bits = 0, hottest_share = 0, mean_run_length = 0;
  // The share of keys that repeat an earlier key of their aligned group of 32, and of 1,024.
  double warp_collisions = 0, block_collisions = 0;
  double warp_depth = 0;            // the most keys of a warp on one address, as a mean over warps
  bool collisions_sampled = false;  // the three above come from a sample of the blocks
};

}  // namespace contend::bench
