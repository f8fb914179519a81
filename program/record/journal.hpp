// A run's rows on the disk while it lasts: one JSON object per line, in `<result file>.journal`.
// Holding the journal is also what gives one run, and no other, the right to the result file.
#pragma once

#include <filesystem>
#include <optional>

#include "program/record/file.hpp"
#include "program/record/result_file.hpp"

namespace contend::bench {

class Journal {
 public:
  // Throws UsageError if it cannot be written, or another run holds it.
  explicit Journal(const std::filesystem::path& result);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  // A journal with nothing in it is removed.
  ~Journal();

  static std::filesystem::path path_for(const std::filesystem::path& result);

  // What a run that was killed left here. A last line that was cut short is dropped.
  [[nodiscard]] std::optional<Record> recover() const;

  // The same for a journal that this run does not hold, if there is one. It changes nothing.
  static std::optional<Record> peek(const std::filesystem::path& result);

  void start(const Record& record) const;
  void add_row(const Json& row) const;
  // Merges `changes` into the context, and waits for the disk.
  void update_context(const Json& changes) const;
  void clear() const;

 private:
  std::filesystem::path path_;
  File file_;
};

}  // namespace contend::bench
