// Reads a text, a window of lines at a time.
#include "program/advise/keyfile/column.hpp"
#include "program/advise/keyfile/refuse.hpp"
#include "program/advise/keyfile/window.hpp"

namespace contend::bench::keyfile {

void read_text(const Reading& reading) {
  Window window(reading.source);
  const Layout layout = find_layout(window.lines(), reading.options.column, reading.file);
  ColumnReader column(reading, layout);
  Rows rows(layout.delimiter);
  Row row;
  for (bool more = true; more;) {
    std::string_view lines = window.lines();
    try {
      while (rows.next(lines, row)) {
        column.add(row);
        rows.count_lines(column.add_bare_lines(lines));
      }
    } catch (const BadKeys& cause) {
      refuse("line {}: {}", row.line, cause.what());
    }
    const std::size_t used = window.lines().size() - lines.size();
    if (used == 0 && window.full()) {
      refuse("line {}: the row is longer than {} bytes, or a quote is not closed", rows.next_line(),
             window.capacity());
    }
    more = window.advance(used);
    reading.source.report(reading.progress);
  }
  if (!window.lines().empty()) refuse("line {}: a quote is not closed", rows.next_line());
  column.write_notes();
}

}  // namespace contend::bench::keyfile
