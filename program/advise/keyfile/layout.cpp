// Decides from a text's first rows where its keys are: the delimiter, the header and the column.
#include <map>
#include <set>
#include <span>

#include "program/advise/keyfile/number.hpp"
#include "program/advise/keyfile/reading.hpp"
#include "program/advise/keyfile/rows.hpp"

namespace contend::bench::keyfile {
namespace {

constexpr std::size_t kRowsToJudge = 200;  // enough for the keys to outvote any title
constexpr std::size_t kMostListed = 30;

using Names = std::vector<std::string>;

// The width is the commonest number of cells in a row that holds a number, or 0 if no row does.
struct Table : Layout {
  std::vector<Row> rows;      // the first, with comments and without blank ones
  std::size_t votes = 0;      // how many rows have that width
  Names names;                // one for each column, or none
  std::size_t first_row = 0;  // of the keys, in `rows`
};

// Removes Excel's "sep=;", or Matrix Market's banner, comments and size line. Both set a delimiter.
void take_preamble(std::string_view& lines, Table& table, const Reading& reading) {
  std::string_view rest = lines, line = take_line(rest);
  const std::string banner = lower_case(line.substr(0, 100));
  if (line.starts_with("sep=") && line.size() == 5 && line[4] != '"') {
    table.delimiter = line[4];
    reading.note("taken as the delimiter (line 1: {})", shown(line));
  } else if (banner.find("%matrixmarket") < 2) {
    table.delimiter = ' ';
    for (; !rest.empty(); ++table.start_line, line = take_line(rest)) {
      const std::size_t first = line.find_first_not_of(" \t");
      if (first != line.npos && line[first] != '%') break;
    }
    reading.note("skipped as Matrix Market's header and size (lines 1 to {})", table.start_line);
    if (banner.find("general") == banner.npos) reading.note("only the stored triangle is counted");
  }
  if (table.delimiter == 0) return;
  lines = rest;
  ++table.start_line;
}

Table split(Table table, std::string_view lines, char delimiter) {
  table.delimiter = delimiter;
  std::map<std::size_t, std::vector<std::size_t>> rows_of_width;
  Rows rows(delimiter, table.start_line);
  Row row;
  for (std::size_t judged = 0; judged < kRowsToJudge && rows.next(lines, row);) {
    if (row.blank()) continue;
    if (!row.comment()) ++judged;
    table.rows.push_back(row);
    // A lone 1,2 is two cells rather than a decimal comma, unless it is in quotes.
    if (row.cells.size() == 1 && delimiter != ',' && row.text.find(',') != row.text.npos) continue;
    if (std::ranges::none_of(row.cells, is_number)) continue;
    auto& peers = rows_of_width[row.cells.size()];
    peers.push_back(table.rows.size() - 1);
    if (peers.size() < table.votes) continue;  // the later row wins a tie: titles come first
    table.votes = peers.size();
    table.width = row.cells.size();
  }
  const auto& voters = rows_of_width[table.width];
  for (std::size_t column = 0; column < table.width; ++column) {
    bool numbers = false, words = false;
    for (const std::size_t at : voters) {
      const std::string_view cell = table.rows[at].cells[column];
      numbers |= is_number(cell);
      words |= !is_number(cell) && !cell.empty() && at != voters[0];  // that may be a header
    }
    table.numeric.push_back(numbers && !words);
  }
  return table;
}

// The rows point into `lines`.
Table find_table(std::string_view& lines, const Reading& reading) {
  Table best;
  take_preamble(lines, best, reading);
  if (best.delimiter != 0) return split(best, lines, best.delimiter);
  const auto merit = [](const Table& table) { return std::pair(table.votes, table.width > 1); };
  // On a tie the earlier wins: cells hold spaces and commas more often than tabs or semicolons.
  for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
    if (Table table = split({}, lines, delimiter); merit(table) > merit(best)) best = table;
  }
  // Commas for one column, so that a later 1,0 is a row too wide and not the key 1.
  return best.width > 1 ? best : split({}, lines, ',');
}

// A mistyped or missing key, which must be an error and not pass for a name.
bool is_broken_number(std::string_view cell) {
  static const std::set<std::string> missing{"nan",  "-nan", "inf",  "-inf",    "na",      "n/a",
                                             "null", "none", "#n/a", "#value!", "#div/0!", "#ref!"};
  const std::size_t digits = std::ranges::count_if(cell, is_digit);
  // 1x is a typo, and x1 is a name.
  return 2 * digits + (is_digit(cell[0]) ? 1 : 0) > cell.size() ||
         missing.contains(lower_case(cell));
}

// "0,1,2": what pandas calls columns that have no names.
bool counts_from_zero(std::span<const std::string_view> cells) {
  std::size_t at = 0;
  while (at < cells.size() && cells[at] == std::to_string(at)) ++at;
  return at == cells.size();
}

bool is_data(const Table& table, const Row& row) {
  if (row.comment()) return false;
  if (row.cells.size() != table.width) {
    return std::ranges::all_of(row.cells,
                               [](auto cell) { return cell.empty() || is_number(cell); });
  }
  const bool above_index = table.numeric[0] && row.cells[0].empty();
  if (above_index && counts_from_zero(std::span(row.cells).subspan(1))) return false;
  bool has_key = std::ranges::any_of(row.cells, is_number);
  for (std::size_t column = 0; column < table.width; ++column) {
    const std::string_view cell = row.cells[column];
    if (!table.numeric[column] || cell.empty()) continue;
    if (!is_number(cell) && !is_broken_number(cell)) return false;
    has_key = true;
  }
  return has_key;
}

// Whether the first column could be an index: it repeats nothing, and no delimiter ends a row.
bool has_index(const Table& table) {
  std::set<std::string_view> labels;
  bool fills_last = false;
  for (const Row& row : std::span(table.rows).subspan(table.first_row)) {
    if (row.cells.size() != table.width) continue;
    if (!labels.insert(row.cells[0]).second) return false;
    fills_last |= !row.cells.back().empty();
  }
  return fills_last;
}

// The columns called `name`, in any letter case; only those of the very same case if there are any.
std::vector<std::size_t> columns_called(const Names& names, const std::string& name) {
  std::vector<std::size_t> exact, alike;
  for (std::size_t column = 0; column < names.size() && !name.empty(); ++column) {
    if (names[column] == name) exact.push_back(column);
    if (lower_case(names[column]) == lower_case(name)) alike.push_back(column);
  }
  return exact.empty() ? alike : exact;
}

// Takes row `at` as the header if it names every column, one of them `name` unless that is empty.
bool try_header(Table& table, std::size_t at, const std::string& name, bool omits_index = false) {
  const Row& row = table.rows[at];
  // numpy.savetxt puts the names after "# ".
  Names names = row.comment() ? cells_of_comment(row, table.delimiter)
                              : Names(row.cells.begin(), row.cells.end());
  if (omits_index && !row.comment()) names.insert(names.begin(), "");
  if (names.size() != table.width) return false;
  if (names[0].size() > 1 && names[0][0] == '#') names[0].erase(0, 1);
  if (!name.empty() && columns_called(names, name).empty()) return false;
  table.names = names;
  table.header_line = row.line;
  table.first_row = at + 1;
  return true;
}

// A row that has a cell called `name` is the header, however it looks.
void find_header(Table& table, const std::string& name, const Reading& reading) {
  const auto& rows = table.rows;
  while (table.first_row < rows.size() && !is_data(table, rows[table.first_row])) ++table.first_row;
  const std::size_t data = table.first_row;
  for (std::size_t at = data; !name.empty() && at-- > 0;) {
    if (try_header(table, at, name)) return;
    // R and pandas write no name above their index.
    if (has_index(table) && try_header(table, at, name, true)) {
      return reading.note("the header is one name short, so the first column is taken as an index");
    }
  }
  // Where the name is a number, the header looks like data: 2019,2020.
  if (data < rows.size() && is_number(name) && try_header(table, data, name)) return;
  // Else the last full row of words, so that a broken row below it is an error.
  for (std::size_t at = data; at-- > 0;) {
    if (rows[at].comment() || rows[at].cells.back().empty()) continue;
    if (std::ranges::none_of(rows[at].cells, is_number) && try_header(table, at, "")) return;
  }
  // A comment above one column is seldom its name.
  if (data > 0 && table.width > 1) try_header(table, data - 1, "");
}

// "1 'src', 2 'dst'", or with the first row's cells where there are no names.
std::string list_columns(const Table& table) {
  const auto is_full = [&](const Row& row) { return row.cells.size() == table.width; };
  const Row& example = *std::ranges::find_if(table.rows, is_full);
  std::string list;
  for (std::size_t column = 0; column < std::min(table.width, kMostListed); ++column) {
    list += fmt::format("{}{} {}", column > 0 ? ", " : "", column + 1,
                        table.names.empty() ? "(starts " + shown(example.cells[column]) + ")"
                                            : shown(table.names[column]));
  }
  return table.width > kMostListed ? list + ", ..." : list;
}

// A delimiter at the end of each line, or a spreadsheet's margin, makes no column worth naming.
std::size_t only_column(const Table& table) {
  std::vector<std::size_t> used;
  for (std::size_t column = 0; column < table.width; ++column) {
    const auto fills = [&](const Row& row) {
      return row.cells.size() == table.width && !row.cells[column].empty();
    };
    if ((!table.names.empty() && !table.names[column].empty()) ||
        std::ranges::any_of(std::span(table.rows).subspan(table.first_row), fills)) {
      used.push_back(column);
    }
  }
  if (used.size() <= 1) return used.empty() ? 0 : used[0];
  if (table.votes == 1 && table.names.empty()) {
    refuse("it has one row of {} cells; put one key on each line", table.width);
  }
  const bool may_be_one = table.width == 2 && table.delimiter == ',' && table.names.empty();
  refuse("it has {} columns; choose one with --column, by name or number: {}{}", table.width,
         list_columns(table),
         may_be_one ? "; if the commas are inside numbers, save the keys as plain digits" : "");
}

}  // namespace

Layout find_layout(std::string_view& lines, const Reading& reading) {
  Table table = find_table(lines, reading);
  if (table.width == 0) {
    std::erase_if(table.rows, std::mem_fn(&Row::comment));
    if (table.rows.empty())
      refuse("it holds no keys, or a long first row; put one key on each line");
    refuse("line {}: no number in {} or above it; if this is raw binary, give --dtype",
           table.rows.back().line, shown(table.rows.back().text));
  }
  const std::string& wanted = reading.options.column;
  const auto number = column_number(wanted, table.width);
  find_header(table, number ? "" : wanted, reading);
  // The keys start right after the last row that is not one of them.
  if (table.first_row > 0) table.keys_line = table.rows[table.first_row - 1].line + 1;
  const auto named = columns_called(table.names, wanted);
  if (number && !named.empty() && named[0] != *number) {
    reading.note("--column {0} counts from 1; the one named {0} is number {1}", wanted,
                 named[0] + 1);
  } else if (!number && !wanted.empty() && named.size() != 1) {
    const auto is_utf8 = [](const std::string& name) { return valid_utf8(name) == name; };
    refuse("--column {} matches {}; the columns are {}{}", shown(wanted),
           named.empty() ? "no name or number" : "several names, so give its number",
           list_columns(table),
           std::ranges::all_of(table.names, is_utf8)
               ? ""
               : "; the header is not UTF-8, so give the number, or save the file as UTF-8");
  }
  table.column = number ? *number : wanted.empty() ? only_column(table) : named[0];

  std::string& format = reading.file.format = table.delimiter == '\t' ? "TSV" : "CSV";
  if (table.width == 1 || table.delimiter == ' ') format = "text";
  if (!table.names.empty()) {
    format += ", column " + shown(table.names[table.column]);
  } else if (table.width > 1) {
    format += fmt::format(", column {}", table.column + 1);
    reading.note("no header was found, so the first full row counts as keys");
  }
  const auto keys = std::span(table.rows).subspan(table.first_row);
  if (table.names.empty() && !keys.empty() && counts_from_zero(keys[0].cells)) {
    reading.note("the first row, {}, counts as keys, but may be a header that pandas wrote",
                 shown(keys[0].text));
  }
  return table;
}

}  // namespace contend::bench::keyfile
