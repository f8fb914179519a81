// `contend advise`: from a file of keys to the strategy to call.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "program/advise/keyfile/keys.hpp"

namespace contend::bench {

struct AdviseOptions {
  KeyOptions keys;
  std::string job = "histogram";
  std::string type;                   // of the values to add; f32 if empty
  std::optional<std::int64_t> width;  // of a row, in values
  std::string device;                 // an index, or empty for GPU 0 if there is one
  std::string out;
  bool profile_only = false;
  bool json = false;
};

// Prints the answer on standard output, and progress on standard error.
int advise(AdviseOptions options);

}  // namespace contend::bench
