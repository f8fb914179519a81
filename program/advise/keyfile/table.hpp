// Tells the delimiter and the columns of a text from its first rows.
#pragma once

#include "program/advise/keyfile/rows.hpp"

namespace contend::bench::keyfile {

struct Table {
  char delimiter = ',';
  std::int64_t sep_line = 0;  // where Excel's "sep=;" stands, if anywhere
  std::vector<Row> rows;      // the first, with comments and without blank ones
  std::size_t width = 0;      // the commonest number of cells in a row that holds a number
  std::size_t votes = 0;      // how many rows have that width
  // For each column, whether those rows have only numbers there. The first may be a header.
  std::vector<bool> numeric;
};

// The rows point into `lines`. `width` is 0 if no row holds a number.
Table find_table(std::string_view lines);

bool is_number(std::string_view cell);

}  // namespace contend::bench::keyfile
