// Counts rows or cells of one kind, so that one note can stand for them all.
#pragma once

#include <fmt/format.h>

#include "program/advise/keyfile/keys.hpp"
#include "program/advise/keyfile/rows.hpp"
#include "program/text/encoding.hpp"

namespace contend::bench::keyfile {

struct Sightings {
  std::int64_t count = 0, first_line = 0;
  std::string first_text;

  void add(const Row& row, std::string_view text) {
    if (count++ > 0) return;
    first_line = row.line;
    if (!text.empty()) first_text = ": " + shown(text);
  }

  void note(std::string_view what, KeyFile& file) const {
    if (count == 0) return;
    const std::string where =
        count == 1 ? "line" : fmt::format("{} rows, the first on line", count);
    file.notes.push_back(fmt::format("{} ({} {}{})", what, where, first_line, first_text));
  }
};

}  // namespace contend::bench::keyfile
