// The result file: Google Benchmark's JSON, with a row for each case and round.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/cases.hpp"
#include "harness/json.hpp"

namespace contend::bench {

// A run, whole or so far.
struct Record {
  [[nodiscard]] bool partial() const { return context.contains("partial"); }

  Json context;
  std::vector<Json> rows{};
};

// The outcome of one round of a case: its row, without the fields that identify it.
Json failed_result(const std::string& message);
Json skipped_result(const std::string& message);

Json make_row(const Case& one, int round, int rounds, const Json& result);

// Writes beside `path` and renames, so that `path` is never half a file.
void write_result_file(const std::filesystem::path& path, const Record& record);

// Throws UsageError if `path` holds something that Contend did not write, and so must not replace.
// Returns the run that it holds, if any.
std::optional<Record> require_ours(const std::filesystem::path& path);

// Throws UsageError if it is not a result file.
Record read_result_file(const std::filesystem::path& path);

}  // namespace contend::bench
