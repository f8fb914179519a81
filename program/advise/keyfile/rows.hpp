// Splits lines of text into rows of cells, with the quoting of RFC 4180.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace contend::bench::keyfile {

struct Row {
  std::int64_t line = 0;
  std::string_view text;
  // Without outer spaces and quotes. A comment has none.
  std::vector<std::string_view> cells;
  bool spans_lines = false;
  bool stray_quote = false;  // a quote that ran over a line's end is not followed by a delimiter

  [[nodiscard]] bool comment() const { return cells.empty(); }
  [[nodiscard]] bool blank() const {
    for (const std::string_view cell : cells) {
      if (!cell.empty()) return false;
    }
    return !comment();
  }
};

class Rows {
 public:
  // A space stands for any run of spaces and tabs.
  explicit Rows(char delimiter);

  // Moves the first row of `lines` to `row`; false if there is no whole one.
  // `lines` must end with a line's end, which spares the scan a test of its bounds.
  bool next(std::string_view& lines, Row& row);
  // For lines that the caller took by itself.
  void count_lines(std::int64_t count) { line_ += count; }
  [[nodiscard]] std::int64_t next_line() const { return line_; }

 private:
  enum Kind : std::uint8_t { plain = 0, space = 1, ends_cell = 2, ends_line = 4 };

  [[nodiscard]] bool is(int kinds, char c) const {
    return (kinds_[static_cast<unsigned char>(c)] & kinds) != 0;
  }
  const char* skip_spaces(const char* at) const;
  const char* plain_cell(const char* start, const char* at, Row& row) const;
  const char* quoted_cell(const char* start, const char* end, Row& row, std::int64_t& line) const;

  char delimiter_;
  std::array<std::uint8_t, 256> kinds_{};
  std::int64_t line_ = 1;
};

// The cells that a comment would have without its "#".
std::vector<std::string> cells_of_comment(const Row& comment, char delimiter);

}  // namespace contend::bench::keyfile
