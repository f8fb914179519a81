#include "program/run/selection.hpp"

#include <filesystem>
#include <regex>
#include <set>
#include <sstream>

#include "harness/backend.hpp"
#include "program/output.hpp"
#include "program/record/file.hpp"

namespace contend::bench {
namespace {

// With any kind of line end. Names are ASCII, so dropping byte-order marks and zero bytes also
// reads UTF-16.
std::string plain_text(std::istream& file) {
  const std::string_view dropped("\0\xEF\xBB\xBF\xFE\xFF", 6);
  std::string text;
  for (char byte = 0, before = 0; file.get(byte);) {
    if (dropped.find(byte) != std::string_view::npos) continue;
    if (byte != '\n' || before != '\r') text += byte == '\r' ? '\n' : byte;
    before = byte;
  }
  return text;
}

std::string bare_name(std::string line) {
  const char* padding = " \t\"";
  line.erase(0, line.find_first_not_of(padding));
  line.erase(line.find_last_not_of(padding) + 1);
  return line;
}

std::vector<Case> matching(std::vector<Case> cases, const std::string& filter) {
  try {
    const std::regex pattern(filter);
    std::erase_if(cases, [&](const Case& one) { return !std::regex_search(one.name, pattern); });
  } catch (const std::regex_error& error) {
    throw UsageError(
        fmt::format("--filter '{}' is not a regular expression: {}", filter, error.what()));
  }
  return cases;
}

std::vector<Case> cases_in_file(const std::string& path, Preset preset) {
  if (std::filesystem::is_directory(path)) throw UsageError("--cases " + path + " is a folder");
  std::istringstream file(read_file(path));
  return named_cases(file, path, preset);
}

}  // namespace

std::vector<Case> named_cases(std::istream& names, const std::string& source, Preset preset) {
  std::vector<Case> cases = all_cases(preset);
  std::set<std::string> known;
  for (const Case& one : cases) known.insert(one.name);

  std::set<std::string> wanted;
  std::istringstream lines(plain_text(names));
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    const std::string name = bare_name(line);
    if (name.empty() || name[0] == '#') continue;
    if (!known.contains(name)) {
      throw UsageError(fmt::format("{}, line {}: the {} preset has no case named '{:.200}'", source,
                                   number, preset_name(preset), name));
    }
    wanted.insert(name);
  }
  if (wanted.empty()) throw UsageError(source + " names no case");
  std::erase_if(cases, [&](const Case& one) { return !wanted.contains(one.name); });
  return cases;
}

std::vector<Case> select_cases(const Selection& selection) {
  const bool from_file = !selection.cases_file.empty();
  const Preset preset = selection.searched_preset();
  std::vector<Case> cases =
      matching(from_file ? cases_in_file(selection.cases_file, preset) : all_cases(preset),
               selection.filter);
  if (!cases.empty()) return cases;

  const bool in_full = !from_file && !matching(all_cases(Preset::full), selection.filter).empty();
  throw UsageError(fmt::format(
      "--filter '{}' matches no case in {}; {}", selection.filter,
      from_file ? selection.cases_file : fmt::format("the {} preset", preset_name(preset)),
      in_full                                  ? "it does with --full"
      : backend_for(Processor::gpu) == nullptr ? "this build has no CUDA, and so no GPU cases"
                                               : "`contend list` prints the names"));
}

}  // namespace contend::bench
