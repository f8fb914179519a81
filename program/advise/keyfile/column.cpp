#include "program/advise/keyfile/column.hpp"

#include "program/advise/keyfile/number.hpp"
#include "program/advise/keyfile/refuse.hpp"

namespace contend::bench::keyfile {
namespace {

[[noreturn]] void refuse_cell(std::string_view cell, Number::Kind kind) {
  if (cell.empty()) refuse("the key's cell is empty");
  if (kind == Number::fraction) refuse("{} is a fraction, and keys are whole numbers", shown(cell));
  if (kind == Number::overflow) refuse("{} does not fit in 64 bits", shown(cell));
  if (kind == Number::word) refuse("{} is not a decimal number", shown(cell));
  refuse("{} is a fraction or has a thousands separator; save the keys as plain digits",
         shown(cell));
}

}  // namespace

void ColumnReader::add(const Row& row) {
  if (row.stray_quote) refuse("a quote opens here and is not closed at the end of a cell");
  if (row.comment()) return add_comment(row);
  if (row.blank()) return blanks_.add(row, {});
  if (row.line < layout_.first_line) return pass_over(row);
  if (row.spans_lines) long_rows_.add(row, {});
  if (row.cells.size() != layout_.width) {
    refuse("{} has {} cell{} where other rows have {}", shown(row.text), row.cells.size(),
           row.cells.size() == 1 ? "" : "s", layout_.width);
  }
  if (layout_.width > 1) check_other_cells(row);
  add_key(row, row.cells[layout_.column]);
}

std::int64_t ColumnReader::add_bare_lines(std::string_view& lines) {
  if (layout_.width > 1 || !has_plain_digits_) return 0;
  Store& store = reading_.store;
  const char *start = lines.data(), *const end = start + lines.size();
  std::int64_t count = 0;
  for (const char* at = start; at != end; start = ++at, ++count) {
    std::uint64_t key = 0;
    for (; is_digit(*at); ++at) key = 10 * key + (*at - '0');
    if (at == start || at - start > kDigitsThatAlwaysFit || !store.spans(key)) break;
    if (*at == '\r' && at + 1 != end) ++at;
    if (*at != '\n') break;
    store.add(key);
  }
  lines = {start, end};
  return count;
}

void ColumnReader::write_notes() const {
  KeyFile& file = reading_.file;
  comments_.note("skipped as a comment", file);
  blanks_.note("skipped as empty", file);
  long_rows_.note("a quoted cell runs over several lines", file);
  totals_.note("counted as a key, though it may be a total", file);
  three_zeros_.note("a point before three zeros was read as a decimal point", file);
  rounded_.note("read exactly as written, but it may have been rounded when it was saved", file);
}

void ColumnReader::add_comment(const Row& row) {
  if (layout_.starts_with_words && row.line >= layout_.first_line) {
    const auto cells = cells_of_comment(row, layout_.delimiter);
    if (cells.size() == layout_.width && parse_number(cells[layout_.column]).whole()) {
      refuse("{} may be a comment or a row; delete it, or put its first cell in quotes",
             shown(row.text));
    }
  }
  comments_.add(row, row.text);
}

void ColumnReader::pass_over(const Row& row) {
  Sightings above;
  above.add(row, row.text);
  above.note(row.line == layout_.header_line ? "skipped as the header"
             : row.line == layout_.sep_line  ? "taken as the delimiter"
                                             : "skipped as a title",
             reading_.file);
}

void ColumnReader::check_other_cells(const Row& row) {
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

void ColumnReader::add_key(const Row& row, std::string_view cell) {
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

}  // namespace contend::bench::keyfile
