// A stream of bytes with look-ahead. It never seeks, so a pipe reads as a file does.
#pragma once

#include <istream>
#include <string_view>

#include "program/advise/keyfile/keys.hpp"

namespace contend::bench::keyfile {

class Source {
 public:
  // Large enough to hide the cost of a read, and small enough to stay in the cache.
  static constexpr std::size_t kChunk = 1 << 16;

  Source(std::istream& stream, std::optional<std::uint64_t> size, std::size_t chunk = kChunk)
      : stream_(stream), size_(size), chunk_(chunk) {}

  // The next `count` bytes, or fewer at the end. Valid until the next call.
  std::string_view peek(std::size_t count);
  void skip(std::size_t count);

  [[nodiscard]] std::size_t chunk() const { return chunk_; }
  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  // Unknown for a pipe.
  [[nodiscard]] std::optional<std::uint64_t> bytes_left() const;
  void report(const KeyProgress& progress);

 private:
  std::istream& stream_;
  std::optional<std::uint64_t> size_;
  std::size_t chunk_;
  std::string ahead_;
  std::uint64_t offset_ = 0, reported_ = 0;
};

}  // namespace contend::bench::keyfile
