#include "program/advise/keyfile/layout.hpp"

#include <algorithm>

#include "program/advise/keyfile/header.hpp"
#include "program/advise/keyfile/number.hpp"
#include "program/advise/keyfile/refuse.hpp"
#include "program/text/encoding.hpp"

namespace contend::bench::keyfile {
namespace {

constexpr std::size_t kMostListed = 30;

// "1 'src', 2 'dst'", or with the first row's cells where there are no names.
std::string list_columns(const Table& table, const Heading& heading) {
  const Row& example = *std::find_if(table.rows.begin(), table.rows.end(), [&](const Row& row) {
    return row.cells.size() == table.width;
  });
  std::string list;
  for (std::size_t column = 0; column < std::min(table.width, kMostListed); ++column) {
    list += fmt::format("{}{} {}", column > 0 ? ", " : "", column + 1,
                        heading.names.empty() ? "(starts " + shown(example.cells[column]) + ")"
                                              : shown(heading.names[column]));
  }
  return table.width > kMostListed ? list + ", ..." : list;
}

// A delimiter at the end of each line, or a spreadsheet's margin, makes no column worth naming.
std::size_t only_column(const Table& table, const Heading& heading) {
  std::vector<std::size_t> used;
  for (std::size_t column = 0; column < table.width; ++column) {
    const auto fills = [&](const Row& row) {
      return row.cells.size() == table.width && !row.cells[column].empty();
    };
    const bool named = !heading.names.empty() && !heading.names[column].empty();
    const auto keys = table.rows.begin() + static_cast<std::ptrdiff_t>(heading.first_row);
    if (named || std::any_of(keys, table.rows.end(), fills)) used.push_back(column);
  }
  if (used.size() > 1) {
    const bool may_be_one = table.width == 2 && table.delimiter == ',' && heading.names.empty();
    refuse("it has {} columns; choose one with --column, by name or number: {}{}", table.width,
           list_columns(table, heading),
           may_be_one ? "; if the commas are inside numbers, save the keys as plain digits" : "");
  }
  return used.empty() ? 0 : used[0];
}

std::size_t named_column(const Table& table, const Heading& heading, const std::string& name) {
  const auto columns = columns_called(heading.names, name);
  if (columns.size() == 1) return columns[0];
  refuse("--column {} matches {}; the columns are {}", shown(name),
         columns.empty() ? "no name or number" : "several names, so give its number",
         list_columns(table, heading));
}

std::string describe(const Table& table, const Heading& heading, std::size_t column) {
  std::string format = "text";
  if (table.width > 1 && table.delimiter != ' ') {
    format = table.delimiter == '\t' ? "TSV" : "CSV";
  }
  if (!heading.names.empty()) return format + ", column " + shown(heading.names[column]);
  return table.width == 1 ? format : fmt::format("{}, column {}", format, column + 1);
}

}  // namespace

Layout find_layout(std::string_view lines, const std::string& wanted, KeyFile& file) {
  const Table table = find_table(lines);
  if (table.width == 0) {
    const auto last = std::find_if(table.rows.rbegin(), table.rows.rend(),
                                   [](const Row& row) { return !row.comment(); });
    if (last == table.rows.rend()) refuse("it holds no keys, or starts with a row that never ends");
    refuse("line {}: no number in {} or above it; if this is raw binary, give --dtype", last->line,
           shown(last->text));
  }
  const Number number = parse_number(wanted);
  const bool by_number =
      number.kind == Number::digits && number.value >= 1 && number.value <= table.width;
  const Heading heading = find_heading(table, by_number ? "" : wanted);
  std::size_t column = 0;
  if (by_number) {
    column = static_cast<std::size_t>(number.value) - 1;
    const auto namesakes = columns_called(heading.names, wanted);
    if (!namesakes.empty() && namesakes[0] != column) {
      file.notes.push_back(fmt::format(
          "--column {0} counts from 1; the one named {0} is number {1}", wanted, namesakes[0] + 1));
    }
  } else {
    column = wanted.empty() ? only_column(table, heading) : named_column(table, heading, wanted);
  }
  file.format = describe(table, heading, column);
  // The keys start right after the last row that is not one of them.
  const std::int64_t above =
      heading.first_row > 0 ? table.rows[heading.first_row - 1].line : table.sep_line;
  if (heading.names.empty() && table.width > 1) {
    file.notes.emplace_back("no header was found, so the first full row counts as keys");
  }
  return {.delimiter = table.delimiter,
          .width = table.width,
          .column = column,
          .only_column = wanted.empty(),
          .starts_with_words = !table.numeric[0],
          .sep_line = table.sep_line,
          .header_line = heading.header_line,
          .first_line = above + 1};
}

}  // namespace contend::bench::keyfile
