// Reads a user's file of keys and profiles it. docs/key-files.md describes the formats.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace contend::bench {

constexpr std::int64_t kMostKeys = std::int64_t{1} << 30;
constexpr std::int64_t kMostBins = std::int64_t{1} << 28;

// The message has the file, the line or offset, and the cause.
struct BadKeys : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct KeyOptions {
  std::string path, column, dtype;
  std::optional<std::int64_t> bins;
  std::vector<std::string> ignore;  // keys to leave out, such as padding, as decimals
  bool renumber = false;
  bool need_bins = true;  // if not, sparse or negative keys get a note instead of an error
};

// May be empty. Called on the caller's thread; the fraction starts again with each step.
using KeyProgress = std::function<void(const char* step, double fraction)>;

// What a sequence of keys means for contention. docs/key-files.md defines each figure.
struct Profile {
  std::int64_t count = 0, distinct = 0;
  std::string min, max;  // exact decimals of the file's own values: any int64 or uint64
  double entropy_bits = 0, hottest_share = 0, mean_run_length = 0;
  // The share of keys that repeat an earlier key of their aligned group of 32, and of 1,024.
  double warp_collisions = 0, block_collisions = 0;
  double warp_depth = 0;            // the most keys of a warp on one address, as a mean over warps
  bool collisions_sampled = false;  // the three above come from a sample of the blocks
};

struct KeyFile {
  // In [0, bins), in the file's own order, in the narrowest type that holds the greatest.
  // Empty, with `bins` 0, if the keys are sparse or negative and bins were not needed.
  std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>, std::vector<std::uint32_t>>
      keys;
  std::int64_t bins = 0;
  bool bytes = false;  // the file's own type is one byte wide and unsigned
  bool renumbered = false;
  std::string format;              // "NumPy <u4, 512 x 512" or "CSV, column 'dst'"
  std::vector<std::string> notes;  // all that was passed over or is in doubt; valid UTF-8
  // Those of `KeyOptions::ignore`, once each and as exact decimals, and how often they occurred in
  // all. They are in neither `keys` nor `profile`.
  std::vector<std::string> ignored_keys;
  std::int64_t ignored = 0;
  Profile profile;
};

KeyFile read_keys(const KeyOptions& options, const KeyProgress& progress);

}  // namespace contend::bench
