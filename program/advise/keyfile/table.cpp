#include "program/advise/keyfile/table.hpp"

#include <algorithm>
#include <map>

#include "program/advise/keyfile/number.hpp"

namespace contend::bench::keyfile {
namespace {

// Enough for the keys to outvote any title.
constexpr std::size_t kRowsToJudge = 200;

bool holds_number(const Row& row, char delimiter) {
  // A lone 1,2 is two cells rather than a decimal comma, unless it is in quotes.
  if (row.cells.size() == 1 && delimiter != ',' && row.text.find(',') != row.text.npos)
    return false;
  return std::any_of(row.cells.begin(), row.cells.end(), is_number);
}

Table split(std::string_view lines, char delimiter) {
  Table table;
  table.delimiter = delimiter;
  std::map<std::size_t, std::vector<std::size_t>> rows_of_width;
  Rows rows(delimiter);
  Row row;
  for (std::size_t judged = 0; judged < kRowsToJudge && rows.next(lines, row);) {
    if (row.blank()) continue;
    if (!row.comment()) ++judged;
    if (holds_number(row, delimiter)) {
      auto& peers = rows_of_width[row.cells.size()];
      peers.push_back(table.rows.size());
      // The later row wins a tie, because titles come first.
      if (peers.size() >= table.votes) {
        table.votes = peers.size();
        table.width = row.cells.size();
      }
    }
    table.rows.push_back(row);
  }
  const auto& voters = rows_of_width[table.width];
  for (std::size_t column = 0; column < table.width; ++column) {
    bool numbers = false, words = false;
    for (const std::size_t at : voters) {
      const std::string_view cell = table.rows[at].cells[column];
      if (is_number(cell)) {
        numbers = true;
      } else if (!cell.empty() && at != voters[0]) {
        words = true;
      }
    }
    table.numeric.push_back(numbers && !words);
  }
  return table;
}

}  // namespace

bool is_number(std::string_view cell) { return parse_number(cell).kind != Number::word; }

Table find_table(std::string_view lines) {
  if (lines.starts_with("sep=") && lines.find_first_of("\r\n") == 5 && lines[4] != '"') {
    Table table = split(lines, lines[4]);
    table.sep_line = 1;
    table.rows.erase(table.rows.begin());
    return table;
  }
  const auto merit = [](const Table& table) { return std::pair(table.votes, table.width > 1); };
  // On a tie the earlier wins: cells hold spaces and commas more often than tabs or semicolons.
  Table best = split(lines, '\t');
  for (const char delimiter : {';', ',', '|', ' '}) {
    Table table = split(lines, delimiter);
    if (merit(table) > merit(best)) best = std::move(table);
  }
  // Commas for one column, so that a later 1,0 is a row too wide and not the key 1.
  return best.width > 1 ? best : split(lines, ',');
}

}  // namespace contend::bench::keyfile
