#include "program/record/result_names.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cctype>
#include <cerrno>
#include <map>
#include <regex>

#include "program/record/journal.hpp"

namespace contend::bench {
namespace {

namespace fs = std::filesystem;

// Lower-case letters and digits, with one dash for each run of anything else.
std::string slug(const Json& value) {
  constexpr std::size_t kLongest = 64;
  std::string slug;
  for (const unsigned char letter : value.get<std::string>().substr(0, kLongest)) {
    if (std::isalnum(letter) != 0) {
      slug += static_cast<char>(std::tolower(letter));
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug.empty() ? "unnamed" : slug;
}

fs::path home_in(const fs::path& folder, const Json& context) {
  return folder / (context["device"] == "gpu" ? slug(context["gpu_name"]) : "cpu");
}

}  // namespace

bool names_a_file(const fs::path& out) {
  std::error_code unreadable;  // the write that follows names the cause
  return out.extension() == ".json" && !fs::is_directory(out, unreadable);
}

void make_folder_for(const fs::path& result) {
  std::error_code error;
  if (result.has_parent_path()) fs::create_directories(result.parent_path(), error);
  if (error) cannot_write(result, error.message());
}

fs::path reserve_name(const fs::path& folder, const Json& context) {
  const bool has_own_commit = context.value("project_commit", "unknown") != "unknown";
  std::string commit = slug(context[has_own_commit ? "project_commit" : "commit"]);
  std::erase(commit, '-');
  const std::string stem =
      fmt::format("{:.10}-{:.7}-{}-{}-{}", slug(context["date"]), commit, slug(context["backend"]),
                  slug(context["preset"]), slug(context["label"]));
  for (int repeat = 1;; ++repeat) {
    fs::path path = home_in(folder, context) /
                    (repeat == 1 ? stem + ".json" : fmt::format("{}.{}.json", stem, repeat));
    make_folder_for(path);
    const fs::path journal = Journal::path_for(path);
    const int descriptor = open(journal.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0 && errno == EEXIST) continue;
    const File reserved(descriptor, path);
    // Looked for only now, because a run that ends writes its file and then removes its journal.
    if (!fs::exists(path)) return path;
    fs::remove(journal);
  }
}

std::vector<fs::path> earlier_names(const fs::path& folder, const Json& context) {
  const std::regex pattern(R"((\d{4}-\d\d-\d\d-[a-z0-9]+-[a-z]+-[a-z]+-)" + slug(context["label"]) +
                           R"((\.\d+)?\.json)(\.journal)?)");
  std::multimap<fs::file_time_type, fs::path, std::greater<>> by_age;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(home_in(folder, context), absent)) {
    const std::string name = entry.path().filename();
    if (std::smatch match; std::regex_match(name, match, pattern)) {
      by_age.emplace(entry.last_write_time(absent), entry.path().parent_path() / match.str(1));
    }
  }
  std::vector<fs::path> names;
  names.reserve(by_age.size());
  for (const auto& [time, name] : by_age) names.push_back(name);
  return names;
}

}  // namespace contend::bench
