// Tells the titles and the header of a table from its keys.
#pragma once

#include <string>

#include "program/advise/keyfile/table.hpp"

namespace contend::bench::keyfile {

struct Heading {
  std::int64_t header_line = 0;    // 0 if there is no header, or it is a comment
  std::vector<std::string> names;  // one for each column, or none
  std::size_t first_row = 0;       // of the keys, in the table's rows
};

// A row that has a cell called `name` is the header, however it looks.
Heading find_heading(const Table& table, const std::string& name);

// The columns called `name`, in any letter case; only those of the very same case if there are any.
std::vector<std::size_t> columns_called(const std::vector<std::string>& names,
                                        const std::string& name);

}  // namespace contend::bench::keyfile
