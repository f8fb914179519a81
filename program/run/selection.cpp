#include "program/run/selection.hpp"

#include <filesystem>
#include <set>

#include "harness/backend.hpp"
#include "program/output.hpp"
#include "program/record/file.hpp"
#include "program/text/encoding.hpp"

namespace contend::bench {
namespace {

std::string text_of(std::string_view bytes, const std::string& source) try {
  Decoder decoder(bytes);
  std::string text;
  while (!bytes.empty()) bytes.remove_prefix(decoder.append(bytes, text));
  if (text.find('\0') != std::string::npos) throw BadText(kZeroBytes);
  return text;
} catch (const BadText& cause) {
  throw UsageError(fmt::format("{}: {}", source, cause.what()));
}

std::string bare_name(std::string line) {
  if (line.starts_with("\ufeff")) line.erase(0, 3);  // where one file was appended to another
  const char* padding = " \t\"";
  line.erase(0, line.find_first_not_of(padding));
  line.erase(line.find_last_not_of(padding) + 1);
  return line;
}

std::vector<Case> cases_in_file(const std::string& path, Preset preset) {
  if (std::filesystem::is_directory(path)) throw UsageError("--cases " + path + " is a folder");
  return named_cases(read_file(path), path, preset);
}

}  // namespace

std::vector<Case> named_cases(std::string_view bytes, const std::string& source, Preset preset) {
  std::vector<Case> cases = all_cases(preset);
  std::set<std::string> known;
  for (const Case& one : cases) known.insert(one.name);

  std::set<std::string> wanted;
  const std::string text = text_of(bytes, source);
  std::string_view lines = text;
  for (int number = 1; !lines.empty(); ++number) {
    const std::string name = bare_name(std::string(take_line(lines)));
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
      "--filter '{:.200}' matches no case in {}; {}", selection.filter,
      from_file ? selection.cases_file : fmt::format("the {} preset", preset_name(preset)),
      in_full                                  ? "it does with --full"
      : backend_for(Processor::gpu) == nullptr ? "this build has no CUDA, and so no GPU cases"
                                               : "`contend list` prints the names"));
}

}  // namespace contend::bench
