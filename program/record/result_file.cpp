#include "program/record/result_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <random>
#include <utility>

#include "program/output.hpp"
#include "program/record/file.hpp"

namespace contend::bench {
namespace {

namespace fs = std::filesystem;

// A line for each fact and each row, so that two files can be compared by eye.
std::string text_of(const Record& record) {
  std::string text = R"({"context": {)";
  const char* separator = "\n";
  for (const auto& fact : record.context.items()) {
    text += std::exchange(separator, ",\n") + one_line(fact.key()) + ": " + one_line(fact.value());
  }
  text += "\n},\n\"benchmarks\": [";
  separator = "\n";
  for (const Json& row : record.rows) text += std::exchange(separator, ",\n") + one_line(row);
  return text + "\n]}\n";
}

}  // namespace

Json failed_result(const std::string& message) {
  return {{"error_occurred", true}, {"error_message", message}};
}

Json skipped_result(const std::string& message) {
  return {{"skipped", true}, {"skip_message", message}};
}

Json make_row(const Case& one, int round, int rounds, const Json& result) {
  const double microseconds = result.value("real_time", 0.0);
  Json row = {
      {"name", one.name},
      {"run_name", one.name},
      {"run_type", "iteration"},
      {"repetitions", rounds},
      {"repetition_index", round},
      {"threads", 1},
      {"iterations", result.contains("real_time") ? 1 : 0},
      {"real_time", microseconds},
      // Tools that read this column should compare the launch, not the host's wait for it.
      {"cpu_time", microseconds},
      {"time_unit", "us"},
      {"processor", processor_name(one.family->processor)},
  };
  row.update(result);
  return row;
}

void write_result_file(const fs::path& path, const Record& record) {
  require_ours(path);  // again, since a run takes minutes
  const fs::path scratch = fmt::format("{}.{:08x}.tmp", path.string(), std::random_device()());
  const File file(open(scratch.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), path);
  std::error_code error;
  try {
    file.write(text_of(record));
    file.sync();
    fs::rename(scratch, path, error);
    if (error) cannot_write(path, error.message());
  } catch (const UsageError&) {
    fs::remove(scratch, error);
    throw;
  }
}

std::optional<Record> require_ours(const fs::path& path) {
  if (holds_nothing(path)) return std::nullopt;
  if (!fs::is_regular_file(path)) refuse_to_replace(path);
  try {
    return read_result_file(path);
  } catch (const UsageError&) {
    refuse_to_replace(path);
  }
}

Record read_result_file(const fs::path& path) {
  Json file = Json::parse(read_file(path), nullptr, false);
  if (!file.is_object() || !file["context"].contains("contend_schema") ||
      !file["benchmarks"].is_array()) {
    throw UsageError(
        fmt::format("{} is {}", path.string(),
                    file.is_discarded() ? "cut short, or not JSON" : "not a Contend result file"));
  }
  return {std::move(file["context"]), file["benchmarks"].get<std::vector<Json>>()};
}

}  // namespace contend::bench
