#include "harness/result_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

namespace contend::bench {
namespace {

namespace fs = std::filesystem;

// Lower-case letters and digits, with one dash for each run of anything else.
std::string slug(const std::string& text) {
  constexpr std::size_t kLongest = 64;
  std::string slug;
  for (const unsigned char letter : text.substr(0, kLongest)) {
    if (std::isalnum(letter) != 0) {
      slug += static_cast<char>(std::tolower(letter));
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug.empty() ? "unnamed" : slug;
}

fs::path new_name_in(const fs::path& folder, const Json& context) {
  const auto text = [&](const char* key) { return context.at(key).get<std::string>(); };
  const fs::path home = folder / (text("device") == "gpu" ? slug(text("gpu_name")) : "cpu");
  const std::string stem = fmt::format("{}-{}-{}", text("date").substr(0, 10),
                                       slug(text("commit")).substr(0, 7), slug(text("label")));
  fs::path path = home / (stem + ".json");
  std::error_code unreadable;  // the write that follows names the cause
  for (int repeat = 2; fs::exists(path, unreadable); ++repeat) {
    path = home / fmt::format("{}.{}.json", stem, repeat);
  }
  return path;
}

fs::path scratch_beside(const fs::path& path) {
  return fmt::format("{}.{}.tmp", path.string(), getpid());
}

[[noreturn]] void cannot_write(const fs::path& path, const std::string& cause) {
  throw UsageError(fmt::format("cannot write {}: {}", path.string(), cause));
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

fs::path prepare_result_path(const fs::path& out, const Json& context) {
  std::error_code error;
  const bool is_file = out.extension() == ".json" && !fs::is_directory(out, error);
  fs::path path = is_file ? out : new_name_in(out, context);
  error.clear();
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) cannot_write(path, error.message());
  if (!std::ofstream(scratch_beside(path))) cannot_write(path, std::strerror(errno));
  fs::remove(scratch_beside(path));
  return path;
}

void write_result_file(const fs::path& path, const Json& context, const std::vector<Json>& rows) {
  const fs::path scratch = scratch_beside(path);
  std::ofstream file(scratch);
  const char* separator = "\n";
  file << R"({"context": {)";
  for (const auto& fact : context.items()) {
    file << std::exchange(separator, ",\n") << one_line(fact.key()) << ": "
         << one_line(fact.value());
  }
  separator = "\n";
  file << "\n},\n\"benchmarks\": [";
  for (const Json& row : rows) file << std::exchange(separator, ",\n") << one_line(row);
  file << "\n]}\n";
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (file) fs::rename(scratch, path, error);
  if (!file || error) {
    std::error_code ignored;
    fs::remove(scratch, ignored);
    cannot_write(path, error.message());
  }
}

}  // namespace contend::bench
