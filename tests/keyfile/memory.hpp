// Reads keys from bytes in memory.
#pragma once

#include <sstream>

#include "program/advise/keyfile/reading.hpp"

namespace contend::bench {

struct Delivery {
  std::size_t chunk = keyfile::Source::kChunk;  // a small one puts a seam in every few rows
  bool piped = false;                           // the size is not known ahead
};

inline KeyFile read_bytes(const std::string& bytes, const KeyOptions& options = {},
                          Delivery how = {}) {
  std::istringstream stream(bytes);
  keyfile::Source source{
      stream, how.piped ? std::nullopt : std::optional(bytes.size()), {}, how.chunk};
  return keyfile::read_source(source, options);
}

using Keys = std::vector<std::uint32_t>;

inline Keys keys_of(const KeyFile& file) {
  return std::visit([](const auto& keys) { return Keys(keys.begin(), keys.end()); }, file.keys);
}

}  // namespace contend::bench
