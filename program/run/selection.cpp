#include "program/run/selection.hpp"

#include <filesystem>
#include <list>
#include <set>

#include "harness/backend.hpp"
#include "harness/own.hpp"
#include "program/output.hpp"
#include "program/record/file.hpp"
#include "program/run/own_cases.hpp"
#include "program/run/settings.hpp"
#include "program/text/encoding.hpp"
#include "program/text/strings.hpp"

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

// Copies of the families, with the sweeps that the selection asks for. Cases point into them, so
// they last as long as the program.
const std::deque<Family>& families_for(const Selection& selection) {
  static std::list<std::deque<Family>> made;
  const Settings settings = parse_settings(selection.settings);
  const Preset preset = selection.searched_preset();
  for (Family& family : made.emplace_back(families())) {
    if (preset != Preset::full) keep_to_headlines(family);
    std::erase_if(family.sweeps, [&](const Sweep& sweep) { return sweep.preset > preset; });
    if (selection.only_own()) keep_own_and_peers(family);
    if (selection.small) make_small(family);
    apply_settings(settings, family);
  }
  return made.back();
}

std::vector<Case> cases_in(const Selection& selection) {
  const std::string& path = selection.cases_file;
  const Preset preset = selection.searched_preset();
  if (std::filesystem::is_directory(path)) throw UsageError("--cases " + path + " is a folder");
  const std::deque<Family>& chosen = families_for(selection);
  return matching(
      path.empty() ? all_cases(preset, chosen) : named_cases(read_file(path), path, preset, chosen),
      selection.filter);
}

// What to try when a selection has no case.
std::string advice_on(const Selection& empty) {
  if (empty.cases_file.empty()) {
    Selection full = empty;
    full.preset = Preset::full;
    full.small = false;
    if (!cases_in(full).empty()) return "it does with --full";
    full.all_cases = true;
    if (!cases_in(full).empty())
      return "only your own cases and their peers run without --all-cases";
  }
  if (!empty.settings.empty()) return "it is matched against the names with the values of --set";
  return backend_for(Processor::gpu) == nullptr ? "this build has no CUDA, and so no GPU cases"
                                                : "`contend list` prints the names";
}

}  // namespace

bool Selection::only_own() const {
  return !all_cases && cases_file.empty() && has_own_strategies();
}

std::vector<std::string> Selection::flags() const {
  std::vector<std::string> flags;
  if (preset) flags.push_back(fmt::format("--{}", preset_name(*preset)));
  if (!filter.empty()) flags.push_back("--filter=" + filter);
  if (!cases_file.empty()) flags.push_back("--cases=" + cases_file);
  for (const std::string& setting : settings) flags.push_back("--set=" + setting);
  if (small) flags.emplace_back("--small");
  if (all_cases) flags.emplace_back("--all-cases");
  return flags;
}

std::vector<Case> named_cases(std::string_view bytes, const std::string& source, Preset preset,
                              const std::deque<Family>& of) {
  std::vector<Case> cases = all_cases(preset, of);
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
                                   number, preset_name(preset), valid_utf8(name)));
    }
    wanted.insert(name);
  }
  if (wanted.empty()) throw UsageError(source + " names no case");
  std::erase_if(cases, [&](const Case& one) { return !wanted.contains(one.name); });
  return cases;
}

std::size_t keep_cpu_cases(std::vector<Case>& cases, const std::string& no_gpu_reason) {
  const auto dropped =
      std::erase_if(cases, [](const Case& one) { return one.family->processor == Processor::gpu; });
  if (cases.empty()) throw UsageError("every selected case needs a GPU, and " + no_gpu_reason);
  return dropped;
}

std::vector<Case> select_cases(const Selection& selection) {
  std::vector<Case> cases = cases_in(selection);
  if (cases.empty()) {
    const char* preset = selection.small ? "small" : preset_name(selection.searched_preset());
    if (selection.filter.empty())
      throw UsageError(fmt::format("the {} preset has none of your own cases", preset));
    throw UsageError(fmt::format(
        "--filter '{:.200}' matches no case in {}; {}", selection.filter,
        selection.cases_file.empty() ? fmt::format("the {} preset", preset) : selection.cases_file,
        advice_on(selection)));
  }
  const Settings settings = parse_settings(selection.settings);
  refuse_cases(settings, selection.small, cases);
  // A file may name any part of a run, also one without the axes that were set for the whole.
  require_taken(settings, selection.cases_file.empty()
                              ? cases
                              : all_cases(selection.searched_preset(), families_for(selection)));
  return cases;
}

}  // namespace contend::bench
