#include "program/advise/keyfile/header.hpp"

#include <algorithm>
#include <set>

#include "program/advise/keyfile/number.hpp"
#include "program/text/encoding.hpp"

namespace contend::bench::keyfile {
namespace {

// A mistyped or missing key, which must be an error and not pass for a name.
bool is_spoilt_number(std::string_view cell) {
  static const std::set<std::string> missing{"nan",  "-nan", "inf",  "-inf",    "na",      "n/a",
                                             "null", "none", "#n/a", "#value!", "#div/0!", "#ref!"};
  const std::size_t digits = std::count_if(cell.begin(), cell.end(), is_digit);
  // 1x is a typo, and x1 is a name.
  return 2 * digits + (is_digit(cell[0]) ? 1 : 0) > cell.size() ||
         missing.contains(lower_case(cell));
}

// ",0,1,2": pandas writes this above an index and unnamed columns.
bool is_pandas_header(const Row& row) {
  for (std::size_t column = 1; column < row.cells.size(); ++column) {
    if (row.cells[column] != std::to_string(column - 1)) return false;
  }
  return row.cells[0].empty();
}

bool is_data(const Table& table, const Row& row) {
  if (row.comment()) return false;
  const auto number_or_empty = [](std::string_view cell) {
    return cell.empty() || is_number(cell);
  };
  if (row.cells.size() != table.width) {
    return std::all_of(row.cells.begin(), row.cells.end(), number_or_empty);
  }
  if (table.numeric[0] && is_pandas_header(row)) return false;
  bool has_key = std::any_of(row.cells.begin(), row.cells.end(), is_number);
  for (std::size_t column = 0; column < table.width; ++column) {
    const std::string_view cell = row.cells[column];
    if (!table.numeric[column] || cell.empty()) continue;
    if (!is_number(cell) && !is_spoilt_number(cell)) return false;
    has_key = true;
  }
  return has_key;
}

// The cells as names; none unless there is one for each column. numpy.savetxt puts them after "# ".
std::vector<std::string> names_in(const Table& table, const Row& row) {
  std::vector<std::string> names(row.cells.begin(), row.cells.end());
  if (row.comment()) names = cells_of_comment(row, table.delimiter);
  if (names.size() != table.width) return {};
  if (names[0].size() > 1 && names[0][0] == '#') names[0].erase(0, 1);
  return names;
}

Heading heading_at(const Table& table, std::size_t at) {
  const Row& row = table.rows[at];
  return {row.comment() ? 0 : row.line, names_in(table, row), at + 1};
}

}  // namespace

std::vector<std::size_t> columns_called(const std::vector<std::string>& names,
                                        const std::string& name) {
  std::vector<std::size_t> exact, alike;
  const std::string lower = lower_case(name);
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (names[column] == name) exact.push_back(column);
    if (lower_case(names[column]) == lower) alike.push_back(column);
  }
  return exact.empty() ? alike : exact;
}

Heading find_heading(const Table& table, const std::string& name) {
  const auto& rows = table.rows;
  const std::size_t data =
      std::find_if(rows.begin(), rows.end(), [&](const Row& row) { return is_data(table, row); }) -
      rows.begin();
  const auto has_name = [&](std::size_t at) {
    return !name.empty() && !columns_called(names_in(table, rows[at]), name).empty();
  };
  for (std::size_t at = data; at-- > 0;) {
    if (has_name(at)) return heading_at(table, at);
  }
  // Where the name is a number, the header looks like data: 2019,2020.
  if (data < rows.size() && is_number(name) && has_name(data)) return heading_at(table, data);
  // Else the last full row of words, so that a spoilt row below it is an error.
  for (std::size_t at = data; at-- > 0;) {
    const auto& cells = rows[at].cells;
    const bool has_number = std::any_of(cells.begin(), cells.end(), is_number);
    if (cells.size() == table.width && !has_number && !cells.back().empty()) {
      return heading_at(table, at);
    }
  }
  if (data == 0) return {};
  Heading heading = heading_at(table, data - 1);
  // A comment above one column is seldom its name.
  if (heading.names.empty() || table.width == 1) return {0, {}, data};
  return heading;
}

}  // namespace contend::bench::keyfile
