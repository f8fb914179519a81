#include "program/advise/keyfile/layout.hpp"

#include <map>
#include <set>
#include <span>

#include "program/advise/keyfile/number.hpp"
#include "program/advise/keyfile/rows.hpp"

namespace contend::bench::keyfile {
namespace {

constexpr std::size_t kRowsToJudge = 200;  // enough for the keys to outvote any title
constexpr std::size_t kMostListed = 30;

using Names = std::vector<std::string>;

struct Table {
  char delimiter = ',';
  std::vector<Row> rows;  // the first, with comments and without blank ones
  std::size_t width = 0;  // the commonest number of cells in a row that holds a number
  std::size_t votes = 0;  // how many rows have that width
  // For each column, whether those rows have only numbers there. The first may be a header.
  std::vector<bool> numeric;
};

struct Header {
  std::int64_t line = 0;      // 0 if there is no header, or it is a comment
  Names names;                // one for each column, or none
  std::size_t first_row = 0;  // of the keys, in the table's rows
};

struct Preamble {
  std::int64_t next_line = 1;
  char delimiter = 0;  // if it names one
};

// Removes Excel's "sep=;", or Matrix Market's banner, comments and size line.
Preamble take_preamble(std::string_view& lines, const Reading& reading) {
  std::string_view rest = lines, line = take_line(rest);
  Preamble preamble;
  if (line.starts_with("sep=") && line.size() == 5 && line[4] != '"') {
    preamble = {2, line[4]};
    reading.note("taken as the delimiter (line 1: {})", shown(line));
  } else if (const auto banner = lower_case(line.substr(0, 99)); banner.find("%matrixmarket") < 2) {
    for (preamble = {2, ' '}; !rest.empty(); ++preamble.next_line, line = take_line(rest)) {
      const std::size_t first = line.find_first_not_of(" \t");
      if (first != line.npos && line[first] != '%') break;
    }
    reading.note("skipped as Matrix Market's header and size line (lines 1 to {})",
                 preamble.next_line - 1);
    if (banner.find("general") == banner.npos) {
      reading.note("only the stored triangle of a symmetric matrix is counted");
    }
  }
  if (preamble.delimiter != 0) lines = rest;
  return preamble;
}

Table split(std::string_view lines, char delimiter, std::int64_t first_line) {
  Table table;
  table.delimiter = delimiter;
  std::map<std::size_t, std::vector<std::size_t>> rows_of_width;
  Rows rows(delimiter, first_line);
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
      words |= !is_number(cell) && !cell.empty() && at != voters[0];
    }
    table.numeric.push_back(numbers && !words);
  }
  return table;
}

// The rows point into `lines`. `width` is 0 if no row holds a number.
Table find_table(std::string_view lines, Preamble preamble) {
  if (preamble.delimiter != 0) return split(lines, preamble.delimiter, preamble.next_line);
  const auto merit = [](const Table& table) { return std::pair(table.votes, table.width > 1); };
  Table best;
  // On a tie the earlier wins: cells hold spaces and commas more often than tabs or semicolons.
  for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
    if (Table table = split(lines, delimiter, 1); merit(table) > merit(best)) best = table;
  }
  // Commas for one column, so that a later 1,0 is a row too wide and not the key 1.
  return best.width > 1 ? best : split(lines, ',', 1);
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
bool has_row_labels(const Table& table, std::size_t first_row) {
  std::set<std::string_view> labels;
  bool fills_last = false;
  for (const Row& row : std::span(table.rows).subspan(first_row)) {
    if (row.cells.size() != table.width) continue;
    if (!labels.insert(row.cells[0]).second) return false;
    fills_last |= !row.cells.back().empty();
  }
  return fills_last;
}

// The header that a row would make, with no names unless it has one for each column.
Header header_at(const Table& table, std::size_t at, bool omits_index = false) {
  const Row& row = table.rows[at];
  // numpy.savetxt puts the names after "# ".
  Names names = row.comment() ? cells_of_comment(row, table.delimiter)
                              : Names(row.cells.begin(), row.cells.end());
  if (!names.empty() && names[0].size() > 1 && names[0][0] == '#') names[0].erase(0, 1);
  if (omits_index && !row.comment()) names.insert(names.begin(), "");
  if (names.size() != table.width) names.clear();
  return {row.comment() ? 0 : row.line, names, at + 1};
}

// The columns called `name`, in any letter case; only those of the very same case if there are any.
std::vector<std::size_t> columns_called(const Header& header, const std::string& name) {
  std::vector<std::size_t> exact, alike;
  for (std::size_t column = 0; column < header.names.size() && !name.empty(); ++column) {
    if (header.names[column] == name) exact.push_back(column);
    if (lower_case(header.names[column]) == lower_case(name)) alike.push_back(column);
  }
  return exact.empty() ? alike : exact;
}

// A row that has a cell called `name` is the header, however it looks.
Header find_header(const Table& table, const std::string& name, const Reading& reading) {
  const auto& rows = table.rows;
  std::size_t data = 0;
  while (data < rows.size() && !is_data(table, rows[data])) ++data;
  const auto has_name = [&](const Header& header) { return !columns_called(header, name).empty(); };
  for (std::size_t at = data; at-- > 0;) {
    if (has_name(header_at(table, at))) return header_at(table, at);
  }
  // Where the name is a number, the header looks like data: 2019,2020.
  if (data < rows.size() && is_number(name) && has_name(header_at(table, data))) {
    return header_at(table, data);
  }
  // R and pandas write no name above their index.
  for (std::size_t at = data; at-- > 0 && has_row_labels(table, data);) {
    if (!has_name(header_at(table, at, true))) continue;
    reading.note("the header is one name short, so the first column is taken as an index");
    return header_at(table, at, true);
  }
  // Else the last full row of words, so that a broken row below it is an error.
  for (std::size_t at = data; at-- > 0;) {
    const auto& cells = rows[at].cells;
    if (cells.size() != table.width || cells.back().empty()) continue;
    if (std::ranges::none_of(cells, is_number)) return header_at(table, at);
  }
  // A comment above one column is seldom its name.
  const Header last = data > 0 && table.width > 1 ? header_at(table, data - 1) : Header{};
  return last.names.empty() ? Header{0, {}, data} : last;
}

// "1 'src', 2 'dst'", or with the first row's cells where there are no names.
std::string list_columns(const Table& table, const Header& header) {
  const auto is_full = [&](const Row& row) { return row.cells.size() == table.width; };
  const Row& example = *std::ranges::find_if(table.rows, is_full);
  std::string list;
  for (std::size_t column = 0; column < std::min(table.width, kMostListed); ++column) {
    list += fmt::format("{}{} {}", column > 0 ? ", " : "", column + 1,
                        header.names.empty() ? "(starts " + shown(example.cells[column]) + ")"
                                             : shown(header.names[column]));
  }
  return table.width > kMostListed ? list + ", ..." : list;
}

// A delimiter at the end of each line, or a spreadsheet's margin, makes no column worth naming.
std::size_t only_column(const Table& table, const Header& header) {
  std::vector<std::size_t> used;
  for (std::size_t column = 0; column < table.width; ++column) {
    const auto fills = [&](const Row& row) {
      return row.cells.size() == table.width && !row.cells[column].empty();
    };
    if ((!header.names.empty() && !header.names[column].empty()) ||
        std::ranges::any_of(std::span(table.rows).subspan(header.first_row), fills)) {
      used.push_back(column);
    }
  }
  if (used.size() <= 1) return used.empty() ? 0 : used[0];
  if (table.votes == 1 && header.names.empty()) {
    refuse("it has one row of {} cells; put one key on each line", table.width);
  }
  const bool may_be_one = table.width == 2 && table.delimiter == ',' && header.names.empty();
  refuse("it has {} columns; choose one with --column, by name or number: {}{}", table.width,
         list_columns(table, header),
         may_be_one ? "; if the commas are inside numbers, save the keys as plain digits" : "");
}

}  // namespace

Layout find_layout(std::string_view& lines, const Reading& reading) {
  const Preamble preamble = take_preamble(lines, reading);
  const Table table = find_table(lines, preamble);
  if (table.width == 0) {
    const auto last =
        std::find_if_not(table.rows.rbegin(), table.rows.rend(), std::mem_fn(&Row::comment));
    if (last == table.rows.rend()) {
      refuse("it holds no keys, or its first row is too long; put one key on each line");
    }
    refuse("line {}: no number in {} or above it; if this is raw binary, give --dtype", last->line,
           shown(last->text));
  }
  const std::string& wanted = reading.options.column;
  const auto numbered = column_number(wanted, table.width);
  const Header header = find_header(table, numbered ? "" : wanted, reading);
  const auto named = columns_called(header, wanted);
  if (numbered && !named.empty() && named[0] != *numbered) {
    reading.note("--column {0} counts from 1; the one named {0} is number {1}", wanted,
                 named[0] + 1);
  }
  if (!numbered && !wanted.empty() && named.size() != 1) {
    refuse("--column {} matches {}; the columns are {}", shown(wanted),
           named.empty() ? "no name or number" : "several names, so give its number",
           list_columns(table, header));
  }
  const std::size_t column = numbered         ? *numbered
                             : wanted.empty() ? only_column(table, header)
                                              : named[0];

  std::string& format = reading.file.format;
  format = table.width == 1 || table.delimiter == ' ' ? "text"
           : table.delimiter == '\t'                  ? "TSV"
                                                      : "CSV";
  if (!header.names.empty()) {
    format += ", column " + shown(header.names[column]);
  } else if (table.width > 1) {
    format += fmt::format(", column {}", column + 1);
    reading.note("no header was found, so the first full row counts as keys");
  }
  if (header.names.empty() && header.first_row < table.rows.size() &&
      counts_from_zero(table.rows[header.first_row].cells)) {
    reading.note(
        "the first row counts as keys, but it may be a header: pandas writes {} above "
        "columns that have no names",
        shown(table.rows[header.first_row].text));
  }
  // The keys start right after the last row that is not one of them.
  const std::int64_t above = header.first_row > 0 ? table.rows[header.first_row - 1].line : 0;
  return {.delimiter = table.delimiter,
          .width = table.width,
          .column = column,
          .starts_with_words = !table.numeric[0],
          .start_line = preamble.next_line,
          .header_line = header.line,
          .keys_line = above + 1};
}

}  // namespace contend::bench::keyfile
