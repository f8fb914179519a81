#include "program/record/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <sstream>

#include "program/output.hpp"

namespace contend::bench {
namespace {

namespace fs = std::filesystem;

// A kill may have cut a journal short anywhere, also within these first bytes.
bool is_journal(const fs::path& path) {
  constexpr std::string_view kStart = R"({"context":{"contend_schema":)";
  return fs::is_regular_file(path) && kStart.starts_with(read_file(path).substr(0, kStart.size()));
}

File open_locked(const fs::path& result) {
  const fs::path path = Journal::path_for(result);
  if (!holds_nothing(path) && !is_journal(path)) refuse_to_replace(path);
  while (true) {
    File file(open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666), result);
    // Any other failure means a file system without locks, which is no reason to refuse a run.
    if (flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      cannot_write(result, "another run is writing it");
    }
    // The last holder may have removed it between the two calls.
    struct stat facts {};
    if (fstat(file.descriptor(), &facts) != 0 || facts.st_nlink > 0) return file;
  }
}

std::string line_of(const char* kind, const Json& value) {
  return one_line({{kind, value}}) + "\n";
}

std::string whole_lines(const fs::path& path) {
  std::string text = read_file(path);
  text.erase(text.rfind('\n') + 1);
  return text;
}

std::optional<Record> parse(const std::string& text, const fs::path& path) {
  if (text.empty()) return std::nullopt;
  Record record{Json::object()};
  std::istringstream lines(text);
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    Json entry = Json::parse(line, nullptr, false);
    if (entry.contains("context") && entry["context"].is_object()) {
      record.context.update(entry["context"]);
    } else if (entry.contains("row") && number > 1) {
      record.rows.push_back(std::move(entry["row"]));
    } else {
      throw UsageError(
          fmt::format("{}, line {}: neither a row nor a context", path.string(), number));
    }
  }
  return record;
}

}  // namespace

Journal::Journal(const fs::path& result) : path_(path_for(result)), file_(open_locked(result)) {}

Journal::~Journal() {
  std::error_code ignored;
  if (fs::file_size(path_, ignored) == 0) fs::remove(path_, ignored);
}

fs::path Journal::path_for(const fs::path& result) { return result.string() + ".journal"; }

std::optional<Record> Journal::peek(const fs::path& result) {
  const fs::path path = path_for(result);
  std::error_code absent;
  return fs::exists(path, absent) ? parse(whole_lines(path), path) : std::nullopt;
}

std::optional<Record> Journal::recover() const {
  const std::string text = whole_lines(path_);
  std::optional<Record> record = parse(text, path_);
  file_.truncate(text.size());
  return record;
}

void Journal::start(const Record& record) const {
  std::string text = line_of("context", record.context);
  for (const Json& row : record.rows) text += line_of("row", row);
  clear();
  try {
    file_.write(text);
    file_.sync();
  } catch (const UsageError&) {
    clear();  // half a copy would hide the partial file that it came from
    throw;
  }
}

void Journal::add_row(const Json& row) const { file_.write(line_of("row", row)); }

void Journal::update_context(const Json& changes) const {
  file_.write(line_of("context", changes));
  file_.sync();
}

void Journal::clear() const { file_.truncate(0); }

}  // namespace contend::bench
