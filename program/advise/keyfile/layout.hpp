// Decides where in a text the keys are.
#pragma once

#include "program/advise/keyfile/keys.hpp"

namespace contend::bench::keyfile {

struct Layout {
  char delimiter;
  std::size_t width, column;
  bool only_column;        // none was asked for, so the others must stay empty
  bool starts_with_words;  // so that a cell of the first column could start with "# "
  std::int64_t sep_line, header_line, first_line;
};

// From the first `lines` and the value of --column. Sets the format of `file`, and may add notes.
Layout find_layout(std::string_view lines, const std::string& wanted, KeyFile& file);

}  // namespace contend::bench::keyfile
