// Decides from a text's first rows where its keys are: the delimiter, the header and the column.
#pragma once

#include "program/advise/keyfile/reading.hpp"

namespace contend::bench::keyfile {

struct Layout {
  char delimiter;
  std::size_t width, column;
  bool starts_with_words;  // so that a cell of the first column could start with "# "
  // Where the rows start, which of them is the header (0 if none), and where the keys start.
  std::int64_t start_line, header_line, keys_line;
};

// Removes from the first `lines` what stands before the rows. Sets the format, and may add notes.
Layout find_layout(std::string_view& lines, const Reading& reading);

}  // namespace contend::bench::keyfile
