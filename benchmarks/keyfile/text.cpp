// Reads one column of a text, and accounts for every row that gives no key.
#include "keyfile/layout.hpp"
#include "keyfile/number.hpp"
#include "keyfile/reading.hpp"
#include "keyfile/refuse.hpp"
#include "keyfile/rows.hpp"
#include "keyfile/window.hpp"

namespace contend::bench::keyfile {
namespace {

// Rows or cells of one kind, for a note.
struct Sightings {
  std::int64_t count = 0, first_line = 0;
  std::string first_text;

  void add(const Row& row, std::string_view text) {
    if (count++ > 0) return;
    first_line = row.line;
    if (!text.empty()) first_text = ": " + shown(text);
  }

  void note(std::string_view what, KeyFile& file) const {
    if (count == 0) return;
    const std::string where =
        count == 1 ? "line" : fmt::format("{} rows, the first on line", count);
    file.notes.push_back(fmt::format("{} ({} {}{})", what, where, first_line, first_text));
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

  void add(const Row& row) {
    if (row.stray_quote) refuse("a quote opens here and is not closed at the end of a cell");
    if (row.comment()) return comments_.add(row, row.text);
    if (row.blank()) return blanks_.add(row, {});
    if (row.line < layout_.first_line) return pass_over(row);
    if (row.spans_lines) long_rows_.add(row, {});
    if (row.cells.size() != layout_.width) {
      refuse("{} has {} cells where other rows have {}", shown(row.text), row.cells.size(),
             layout_.width);
    }
    if (layout_.width > 1) check_other_cells(row);
    add_key(row, row.cells[layout_.column]);
  }

  void write_notes() const {
    KeyFile& file = reading_.file;
    comments_.note("skipped as a comment", file);
    blanks_.note("skipped as empty", file);
    long_rows_.note("a quoted cell runs over several lines", file);
    totals_.note("counted as a key, though it may be a total", file);
    three_zeros_.note("a point before three zeros was read as a decimal point", file);
    rounded_.note("read exactly as written, but it may have been rounded when it was saved", file);
  }

 private:
  void pass_over(const Row& row) {
    Sightings above;
    above.add(row, row.text);
    above.note(row.line == layout_.header_line ? "skipped as the header"
               : row.line == layout_.sep_line  ? "taken as the delimiter"
                                               : "skipped as a title",
               reading_.file);
  }

  void check_other_cells(const Row& row) {
    const std::string_view label = row.cells[0];
    if (label == "Total" || label == "TOTAL" || label == "total" || label == "Sum") {
      totals_.add(row, row.text);
    }
    for (std::size_t column = 0; layout_.only_column && column < layout_.width; ++column) {
      if (column != layout_.column && !row.cells[column].empty()) {
        refuse("column {} holds something too; choose one with --column", column + 1);
      }
    }
  }

  void add_key(const Row& row, std::string_view cell) {
    const Number number = parse_number(cell);
    if (!number.whole()) refuse_cell(cell, number.kind);
    if (number.kind == Number::rounded) rounded_.add(row, cell);
    if (number.kind == Number::three_zeros) three_zeros_.add(row, cell);
    has_plain_digits_ |= number.kind == Number::digits;
    // What writes 7.000 for 7 writes no bare 500.
    if (has_plain_digits_ && three_zeros_.count > 0) {
      refuse(
          "plain digits stand beside what may be a thousands separator (line {}{}); save the "
          "keys as plain digits",
          three_zeros_.first_line, three_zeros_.first_text);
    }
    reading_.store.add(number.value);
  }

  const Reading& reading_;
  const Layout layout_;
  Sightings comments_, blanks_, long_rows_, totals_, three_zeros_, rounded_;
  bool has_plain_digits_ = false;
};

}  // namespace

void read_text(const Reading& reading) {
  Window window(reading.source);
  const Layout layout = find_layout(window.lines(), reading.options.column, reading.file);
  ColumnReader column(reading, layout);
  Rows rows(layout.delimiter);
  Row row;
  for (bool more = true; more;) {
    std::string_view lines = window.lines();
    try {
      while (rows.next(lines, row)) column.add(row);
    } catch (const BadKeys& cause) {
      refuse("line {}: {}", row.line, cause.what());
    }
    const std::size_t used = window.lines().size() - lines.size();
    if (used == 0 && window.full()) {
      refuse("line {}: the row is longer than {} bytes, or a quote is not closed", rows.next_line(),
             window.capacity());
    }
    more = window.advance(used);
    reading.source.report(reading.progress);
  }
  if (!window.lines().empty()) refuse("line {}: a quote is not closed", rows.next_line());
  column.write_notes();
}

}  // namespace contend::bench::keyfile
