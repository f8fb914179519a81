// Splits lines of text into rows of cells, with the quoting of RFC 4180.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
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
    return !comment() && std::ranges::all_of(cells, [](auto cell) { return cell.empty(); });
  }
};

class Rows {
 public:
  // A space stands for any run of spaces and tabs.
  Rows(char delimiter, std::int64_t line) : next_line(line), delimiter_(delimiter) {
    kinds_[' '] = kinds_['\t'] = delimiter == ' ' ? space | ends_cell : space;
    if (delimiter != ' ') kinds_[static_cast<unsigned char>(delimiter)] = ends_cell;
    kinds_['\n'] = kinds_['\r'] = ends_cell | ends_line;
  }

  // Moves the first row of `lines` to `row`; false if there is no whole one.
  // `lines` must end with a line's end, which spares the scan a test of its bounds.
  bool next(std::string_view& lines, Row& row) {
    if (lines.empty()) return false;
    const char* const end = lines.data() + lines.size();
    const char* at = skip_spaces(lines.data());
    std::int64_t line = next_line;
    row.cells.clear();
    row.stray_quote = false;
    // Only before a space, because #N/A and #ff0000 are cells.
    if (*at == '#' && is(space | ends_line, at[1])) {
      while (!is(ends_line, *at)) ++at;
    } else {
      for (;;) {
        at = *at == '"' ? quoted_cell(at, end, row, line) : plain_cell(at, at, row);
        if (at == nullptr) return false;
        at = skip_spaces(at);
        if (is(ends_line, *at)) break;
        if (delimiter_ != ' ') at = skip_spaces(at + 1);
      }
    }
    row.text = {lines.data(), at};
    row.line = next_line;
    row.spans_lines = line > next_line;
    next_line = line + 1;
    if (*at++ == '\r' && at != end && *at == '\n') ++at;
    lines = {at, end};
    return true;
  }

  std::int64_t next_line;  // the caller adds the lines that it takes by itself

 private:
  enum Kind : std::uint8_t { plain = 0, space = 1, ends_cell = 2, ends_line = 4 };

  [[nodiscard]] bool is(int kinds, char c) const {
    return (kinds_[static_cast<unsigned char>(c)] & kinds) != 0;
  }

  const char* skip_spaces(const char* at) const {
    while (is(space, *at)) ++at;
    return at;
  }

  void add_trimmed(const char* first, const char* last, Row& row) const {
    while (last > first && is(space, last[-1])) --last;
    row.cells.emplace_back(first, last - first);
  }

  // Adds the cell that began at `start`, and returns its end, which is at `at` or later.
  const char* plain_cell(const char* start, const char* at, Row& row) const {
    while (!is(ends_cell, *at)) ++at;
    add_trimmed(start, at, row);
    return at;
  }

  // The same for a cell that starts with a quote; null if it is not closed before `end`.
  const char* quoted_cell(const char* start, const char* end, Row& row, std::int64_t& line) const {
    const std::int64_t first_line = line;
    const char* close = start + 1;
    for (; *close != '"' || close[1] == '"'; ++close) {
      if (*close == '"') ++close;
      if (close + 1 == end) return nullptr;
      if (*close == '\n' || (*close == '\r' && close[1] != '\n')) ++line;
    }
    if (!is(ends_cell, close[1]) && !is(ends_cell, *skip_spaces(close + 1))) {
      // Text follows, as in a title. The cell keeps its quotes, so it is never taken for a number.
      row.stray_quote |= line > first_line;
      return plain_cell(start, close, row);
    }
    add_trimmed(skip_spaces(start + 1), close, row);
    return close + 1;
  }

  char delimiter_;
  std::array<std::uint8_t, 256> kinds_{};
};

// The cells that a comment would have without its "#".
inline std::vector<std::string> cells_of_comment(const Row& comment, char delimiter) {
  const std::string text = std::string(comment.text.substr(comment.text.find('#') + 1)) + '\n';
  std::string_view line = text;
  Row row;
  if (!Rows(delimiter, comment.line).next(line, row)) return {};
  return {row.cells.begin(), row.cells.end()};
}

}  // namespace contend::bench::keyfile
