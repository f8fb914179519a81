// Takes the keys from one column of a text's rows, and accounts for every row that gives none.
#pragma once

#include "program/advise/keyfile/layout.hpp"
#include "program/advise/keyfile/reading.hpp"
#include "program/advise/keyfile/sightings.hpp"

namespace contend::bench::keyfile {

class ColumnReader {
 public:
  ColumnReader(const Reading& reading, const Layout& layout) : reading_(reading), layout_(layout) {}

  // Throws BadKeys with the cause alone.
  void add(const Row& row);
  // Takes lines of bare digits without splitting them into cells, which is most of the cost of a
  // short line. Stops at anything that needs a check, and returns how many lines it took.
  std::int64_t add_bare_lines(std::string_view& lines);
  void write_notes() const;

 private:
  void add_comment(const Row& row);
  void pass_over(const Row& row);
  void check_other_cells(const Row& row);
  void add_key(const Row& row, std::string_view cell);

  const Reading& reading_;
  const Layout layout_;
  Sightings comments_, blanks_, long_rows_, totals_, three_zeros_, rounded_;
  bool has_plain_digits_ = false;
};

}  // namespace contend::bench::keyfile
