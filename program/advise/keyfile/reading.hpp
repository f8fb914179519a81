// The steps of reading a file of keys, and what they share.
#pragma once

#include <istream>

#include "program/advise/keyfile/store.hpp"
#include "program/text/encoding.hpp"

namespace contend::bench::keyfile {

// A stream of bytes with look-ahead. It never seeks, so a pipe reads as a file does.
class Source {
 public:
  // Large enough to hide the cost of a read, and small enough to stay in the cache.
  static constexpr std::size_t kChunk = 1 << 16;

  Source(std::istream& stream, std::optional<std::uint64_t> size, KeyProgress progress,
         std::size_t chunk = kChunk)
      : stream_(stream), size_(size), progress_(std::move(progress)), chunk_(chunk) {}

  // The next `count` bytes, or fewer at the end. Valid until the next call.
  std::string_view peek(std::size_t count) {
    if (const std::size_t held = ahead_.size(); held < count) {
      ahead_.resize(count);
      stream_.read(&ahead_[held], static_cast<std::streamsize>(count - held));
      ahead_.resize(held + stream_.gcount());
      if (stream_.bad()) refuse("offset {}: reading failed", offset_ + ahead_.size());
    }
    return std::string_view(ahead_).substr(0, count);
  }

  void skip(std::size_t count) {
    ahead_.erase(0, count);
    offset_ += count;
    if (!progress_ || offset_ - reported_ < 64 * chunk_) return;
    reported_ = offset_;
    progress_("reading", size() ? static_cast<double>(offset_) / static_cast<double>(*size_) : 0);
  }

  [[nodiscard]] std::size_t chunk() const { return chunk_; }
  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  // Unknown for a pipe, and for a file that has grown.
  [[nodiscard]] std::optional<std::uint64_t> size() const {
    return size_ >= offset_ ? size_ : std::nullopt;
  }

 private:
  std::istream& stream_;
  std::optional<std::uint64_t> size_;
  KeyProgress progress_;
  std::size_t chunk_;
  std::string ahead_;
  std::uint64_t offset_ = 0, reported_ = 0;
};

// A reader puts the keys of `source` in `store`, and the format and notes in `file`.
struct Reading {
  const KeyOptions& options;
  Source& source;
  Store& store;
  KeyFile& file;

  template <class... Args>
  void note(fmt::format_string<Args...> text, Args&&... args) const {
    file.notes.push_back(fmt::format(text, std::forward<Args>(args)...));
  }
};

// Where the keys of a text are.
struct Layout {
  char delimiter = 0;
  std::size_t width = 0, column = 0;
  // For each column, whether the rows that set the width have only numbers there.
  std::vector<bool> numeric;
  // Where the rows start, which of them is the header (0 if none), and where the keys start.
  std::int64_t start_line = 1, header_line = 0, keys_line = 1;
};

// Removes from the first `lines` what stands before the rows. Sets the format, and may add notes.
Layout find_layout(std::string_view& lines, const Reading& reading);

constexpr std::string_view kNpyMagic = "\x93NUMPY";

void read_npy(const Reading& reading);
void read_raw(const Reading& reading);
void read_text(const Reading& reading);

// All of a profile but its `min` and `max`. `span` is the greatest offset.
// With `renumber`, each key becomes its rank among the distinct ones.
Profile profile_keys(Offsets& offsets, std::uint64_t span, bool renumber,
                     const KeyProgress& progress);

// Like the public read_keys, from any stream. Its errors do not name the file.
KeyFile read_source(Source& source, const KeyOptions& options, const KeyProgress& progress);

}  // namespace contend::bench::keyfile
