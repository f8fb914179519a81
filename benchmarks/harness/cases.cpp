#include "harness/cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <regex>
#include <set>
#include <sstream>
#include <tuple>

#include "harness/file.hpp"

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

const char* preset_name(Preset preset) {
  if (preset == Preset::quick) return "quick";
  return preset == Preset::full ? "full" : "default";
}

std::vector<Case> cases_of(const Family& family, Preset preset) {
  std::vector<Case> cases;
  std::set<std::string> seen;  // sweeps may share an input
  for (const Sweep& sweep : family.sweeps) {
    if (sweep.preset > preset) continue;
    for (const Axes& axes : sweep.inputs) {
      for (const std::string& strategy : sweep.strategies) {
        Case one = make_case(family, strategy, axes);
        if (seen.insert(one.name).second) cases.push_back(std::move(one));
      }
    }
  }
  return cases;
}

std::vector<Case> all_cases(Preset preset) {
  std::vector<const Family*> ordered;
  for (const Family& family : families()) ordered.push_back(&family);
  std::sort(ordered.begin(), ordered.end(), [](const Family* a, const Family* b) {
    return std::tie(a->processor, a->name) < std::tie(b->processor, b->name);
  });
  std::vector<Case> cases;
  for (const Family* family : ordered) {
    for (Case& one : cases_of(*family, preset)) cases.push_back(std::move(one));
  }
  return cases;
}

Case make_case(const Family& family, const std::string& strategy, const Axes& axes) {
  return {family.name + "/" + strategy + axes.path(), &family, &family.strategy(strategy), axes};
}

Case parse_case(const std::string& name) {
  std::istringstream parts(name);
  std::string family;
  std::string strategy;
  std::getline(parts, family, '/');
  std::getline(parts, strategy, '/');
  Axes axes;
  for (std::string axis, value;
       std::getline(parts, axis, ':') && std::getline(parts, value, '/');) {
    axes = axes.with(axis, value);
  }
  return make_case(family_named(family), strategy, axes);
}

const Family& family_named(const std::string& name) {
  for (const Family& family : families()) {
    if (family.name == name) return family;
  }
  throw std::logic_error("no family is named '" + name + "'");
}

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
      in_full ? "it does with --full" : "`contend list` prints the names"));
}

}  // namespace contend::bench
