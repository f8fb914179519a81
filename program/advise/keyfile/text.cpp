// Takes the keys from one column of a text, and accounts for every row that gives none.
#include "program/advise/keyfile/number.hpp"
#include "program/advise/keyfile/reading.hpp"
#include "program/advise/keyfile/rows.hpp"

namespace contend::bench::keyfile {
namespace {

// Counts the rows of one kind, so that one note can stand for them all.
struct Occurrences {
  std::string_view what;
  std::int64_t count = 0;
  std::string first{};  // "line 3: 'its text'"

  void add(const Row& row, std::string_view text = {}) {
    if (count++ > 0) return;
    first = fmt::format("line {}{}", row.line, text.empty() ? "" : ": " + shown(text));
  }
};

[[noreturn]] void refuse_cell(std::string_view cell, Number::Kind kind) {
  if (cell.empty()) refuse("the key's cell is empty");
  if (kind == Number::fraction) refuse("{} is a fraction, and keys are whole numbers", shown(cell));
  if (kind == Number::overflow) refuse("{} does not fit in 64 bits", shown(cell));
  if (kind == Number::word) refuse("{} is not a decimal number", shown(cell));
  refuse("{} is a fraction or has a thousands separator; save the keys as plain digits",
         shown(cell));
}

class ColumnReader {
 public:
  ColumnReader(const Reading& reading, const Layout& layout) : reading_(reading), layout_(layout) {}

  // Throws BadKeys with the cause alone.
  void add(const Row& row) {
    if (row.stray_quote) refuse("a quote opens here and is not closed at the end of a cell");
    if (row.comment()) return add_comment(row);
    const bool above_keys = row.line < layout_.keys_line;
    // A lone "" is how CSV writers tell a missing value from an empty line.
    if (row.blank() && (above_keys || layout_.width > 1 || row.text.find('"') == row.text.npos)) {
      return blanks_.add(row);
    }
    if (above_keys) {
      return reading_.note("skipped as {} (line {}: {})",
                           row.line == layout_.header_line ? "the header" : "a title", row.line,
                           shown(row.text));
    }
    if (row.spans_lines) long_rows_.add(row);
    if (row.cells.size() != layout_.width) {
      refuse("{} has {} cell{} where other rows have {}", shown(row.text), row.cells.size(),
             row.cells.size() == 1 ? "" : "s", layout_.width);
    }
    if (layout_.width > 1) check_other_cells(row);
    add_key(row, row.cells[layout_.column]);
  }

  // Takes lines of bare digits without splitting them into cells, which is most of the cost of a
  // short line. Stops at anything that needs a check, and returns how many lines it took.
  std::int64_t add_bare_lines(std::string_view& lines) {
    if (layout_.width > 1 || !has_plain_digits_) return 0;
    Store& store = reading_.store;
    const char *start = lines.data(), *const end = start + lines.size();
    std::int64_t count = 0;
    for (const char* at = start; at != end; start = ++at, ++count) {
      std::uint64_t key = 0;
      for (; is_digit(*at); ++at) key = 10 * key + (*at - '0');
      if (at == start || at - start > 19 || !store.spans(key)) break;  // 19 digits always fit
      if (*at == '\r' && at + 1 != end) ++at;
      if (*at != '\n') break;
      store.add(key);
    }
    lines = {start, end};
    return count;
  }

  void write_notes() const {
    for (const auto& [what, count, first] :
         {comments_, blanks_, long_rows_, totals_, three_zeros_, rounded_}) {
      if (count == 1) reading_.note("{} ({})", what, first);
      if (count > 1) reading_.note("{} ({} rows, the first on {})", what, count, first);
    }
  }

 private:
  void add_comment(const Row& row) {
    comments_.add(row, row.text);
    if (layout_.numeric[0] || row.line < layout_.keys_line) return;
    const auto cells = cells_of_comment(row, layout_.delimiter);
    if (cells.size() != layout_.width || !parse_number(cells[layout_.column]).whole()) return;
    refuse("{} may be a comment or a row; delete it, or put its first cell in quotes",
           shown(row.text));
  }

  void check_other_cells(const Row& row) {
    const std::string_view label = row.cells[0];
    if (label == "Total" || label == "TOTAL" || label == "total" || label == "Sum") {
      totals_.add(row, row.text);
    }
    if (!reading_.options.column.empty()) return;
    for (std::size_t column = 0; column < layout_.width; ++column) {
      if (column == layout_.column || row.cells[column].empty()) continue;
      refuse("column {} also holds data; choose one with --column", column + 1);
    }
  }

  void add_key(const Row& row, std::string_view cell) {
    const Number number = parse_number(cell);
    if (!number.whole()) refuse_cell(cell, number.kind);
    if (number.kind == Number::rounded) rounded_.add(row, cell);
    if (number.kind == Number::three_zeros) three_zeros_.add(row, cell);
    has_plain_digits_ |= number.kind == Number::digits;
    // "7.000" beside a plain "500" may mean 7,000, so refuse it.
    if (has_plain_digits_ && three_zeros_.count > 0) {
      refuse("the point may be a thousands separator ({}); save all keys as plain digits",
             three_zeros_.first);
    }
    reading_.store.add(number.value);
  }

  const Reading& reading_;
  const Layout& layout_;
  Occurrences comments_{"skipped as a comment"}, blanks_{"skipped as empty"};
  Occurrences long_rows_{"a quoted cell runs over several lines"};
  Occurrences totals_{"counted as a key, though it may be a total"};
  Occurrences three_zeros_{"a point before three zeros was read as a decimal point"};
  Occurrences rounded_{"read exactly as written, but it may have been rounded when it was saved"};
  bool has_plain_digits_ = false;
};

}  // namespace

void read_text(const Reading& reading) {
  Source& source = reading.source;
  const std::size_t longest_row = 16 * source.chunk;
  Decoder decoder(source.peek(Source::kChunk));
  std::string text;  // decoded, and not yet split into rows
  bool ended = false;
  // Reads a chunk or more, until `text` is longer than `size`. Returns the whole lines in it.
  const auto read_past = [&](std::size_t size) {
    do {
      const std::string_view bytes = source.peek(source.chunk);
      ended = bytes.empty();
      source.skip(decoder.append(bytes, text));
    } while (!ended && text.size() <= size);
    if (ended && !text.empty() && text.back() != '\n') text += '\n';
    // A CR at the very end may be half of a CRLF.
    const std::string_view settled(text.data(), text.size() - (text.ends_with('\r') ? 1 : 0));
    return settled.substr(0, settled.find_last_of("\r\n") + 1);
  };
  std::string_view lines = read_past(longest_row);
  if (text.find('\0') != text.npos) throw BadText(kZeroBytes);
  const Layout layout = find_layout(lines, reading);
  ColumnReader column(reading, layout);
  Rows rows(layout.delimiter, layout.start_line);
  for (Row row;; lines = read_past(0)) {
    try {
      while (rows.next(lines, row)) {
        column.add(row);
        rows.next_line += column.add_bare_lines(lines);
      }
    } catch (const BadKeys& cause) {
      refuse("line {}: {}", row.line, cause.what());
    }
    text.erase(0, lines.data() - text.data());
    if (text.size() > longest_row) {
      refuse("line {}: the row is longer than {} bytes, or a quote is not closed", rows.next_line,
             longest_row);
    }
    if (ended) break;
  }
  if (!text.empty()) refuse("line {}: a quote is not closed", rows.next_line);
  column.write_notes();
}

}  // namespace contend::bench::keyfile
