// Reads a user's file of keys and profiles it. docs/key-files.md describes the formats.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "program/advise/keyfile/profile.hpp"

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
  bool renumber = false;
  bool need_bins = true;  // if not, sparse or negative keys get a note instead of an error
};

// May be empty. Called on the caller's thread; the fraction starts again with each step.
using KeyProgress = std::function<void(const char* step, double fraction)>;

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
  Profile profile;
};

KeyFile read_keys(const KeyOptions& options, const KeyProgress& progress);

namespace keyfile {
class Source;
}

// The same from any stream. `options.path` only names it in messages.
KeyFile read_keys(keyfile::Source& source, const KeyOptions& options, const KeyProgress& progress);

}  // namespace contend::bench
