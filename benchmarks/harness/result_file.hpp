// The result file: Google Benchmark's JSON, with a row for each case and round.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/cases.hpp"
#include "harness/json.hpp"

namespace contend::bench {

// What a round of a case came to: the part of its row that is not its identity.
Json failed_result(const std::string& message);
Json skipped_result(const std::string& message);

Json make_row(const Case& one, int round, int rounds, const Json& result);

// `out` itself if it ends in .json, else a new name in the folder `out`/<device>/. Makes the
// folder, and throws UsageError if the file could not be written there.
std::filesystem::path prepare_result_path(const std::filesystem::path& out, const Json& context);

// Writes beside `path` and renames, so that `path` is never half a file.
void write_result_file(const std::filesystem::path& path, const Json& context,
                       const std::vector<Json>& rows);

}  // namespace contend::bench
