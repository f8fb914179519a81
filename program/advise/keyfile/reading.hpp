// The steps of reading a file of keys, and what they share.
#pragma once

#include <istream>

#include "program/advise/keyfile/store.hpp"
#include "program/text/encoding.hpp"
#include "program/text/strings.hpp"

namespace contend::bench::keyfile {

// A stream of bytes with look-ahead. It never seeks, so a pipe reads as a file does.
struct Source {
  // Large enough to hide the cost of a read, and small enough to stay in the cache.
  static constexpr std::size_t kChunk = 1 << 16;

  std::istream& stream;
  const std::optional<std::uint64_t> size;  // unknown for a pipe
  const KeyProgress progress;
  const std::size_t chunk = kChunk;
  std::string ahead{};
  std::uint64_t offset = 0;

  // The next `count` bytes, or fewer at the end. Valid until the next call.
  std::string_view peek(std::size_t count) {
    if (const std::size_t held = ahead.size(); held < count) {
      ahead.resize(count);
      stream.read(&ahead[held], static_cast<std::streamsize>(count - held));
      ahead.resize(held + stream.gcount());
      if (stream.bad()) refuse("offset {}: reading failed", offset + ahead.size());
    }
    return std::string_view(ahead).substr(0, count);
  }

  // Reports progress once per 64 chunks.
  void skip(std::size_t count) {
    ahead.erase(0, count);
    offset += count;
    if (!progress || offset % (64 * chunk) >= count) return;
    progress("reading",
             size >= offset ? static_cast<double>(offset) / static_cast<double>(*size) : 0);
  }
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
KeyFile read_source(Source& source, const KeyOptions& options);

}  // namespace contend::bench::keyfile
