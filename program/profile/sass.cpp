#include "program/profile/sass.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <sstream>
#include <utility>

#include "program/text/strings.hpp"

namespace contend::bench::profiler {
namespace {

bool is_library_header(std::string_view file) {
  static const std::regex pattern(
      R"((^|/)(\w*atomic_functions|sm_\d+_\w+|cuda_(fp|bf)16)\.h(pp)?$|/triton/language/|)"
      R"(/include/(cccl|cuda|cub|thrust|crt|cooperative_groups)[/.]|(kernels|include)/contend/|)"
      R"(/ATen/(cuda/Atomic|native/cuda/KernelUtils)\.cuh$)");
  return std::regex_search(file.begin(), file.end(), pattern);
}

// Of `//## File "a.cu", line 7`, which ` inlined at "b.cu", line 9` may follow.
Place place_in(std::string_view comment) {
  constexpr std::string_view kBetween = "\", line ";
  const std::size_t start = comment.find('"') + 1;
  const std::size_t end = comment.find(kBetween, start);
  if (end == comment.npos) return {};
  return {comment.substr(start, end - start),
          std::atoi(std::string(comment.substr(end + kBetween.size())).c_str())};
}

// Of `/*0230*/ @P0 ATOMG.E.CAS PT, R5, [R2], R4, R5 ;`
Line line_of(std::string_view text) {
  Line line;
  std::istringstream words{std::string(text.substr(2, text.find(';') - 2))};
  std::string word;
  words >> std::hex >> line.offset >> word >> line.opcode;
  if (line.opcode.starts_with('@')) {
    line.guard = line.opcode;
    words >> line.opcode;
  }
  while (std::getline(words >> std::ws, word, ','))
    line.operands.push_back(word.substr(0, word.find_last_not_of(' ') + 1));
  return line;
}

// How many registers in a row an operand stands for, at most.
int width_of(const Line& line) {
  if (contains(line.opcode, ".128") || contains(line.opcode, "x4") || contains(line.opcode, "x8") ||
      contains(line.name(), "MMA"))
    return 4;
  return contains(line.opcode, "64") || contains(line.opcode, "x2") || line.opcode.starts_with('D')
             ? 2
             : 1;
}

bool writes_first_value(const Line& line) {
  return !line.values().empty() && register_in(line.values().front()) >= 0 &&
         !contains(line.name(), "SETP") && line.name() != "R2P" && line.name() != "FCHK";
}

bool reads(const Line& line, int number) {
  return std::ranges::any_of(
      line.values().subspan(writes_first_value(line) ? 1 : 0), [&](const std::string& operand) {
        if (const std::size_t open = operand.find("[R"); open != operand.npos)
          return register_in(operand.substr(open + 1)) == number;
        const int first = register_in(operand);
        return first >= 0 && first <= number && number < first + width_of(line);
      });
}

bool writes(const Line& line, int number) {
  if (!writes_first_value(line)) return false;
  const bool is_wide =
      line.opcode.starts_with("LD") || line.opcode.starts_with('D') || line.opcode.ends_with(".64");
  const int width = contains(line.opcode, ".WIDE") ? 2 : is_wide ? width_of(line) : 1;
  const int first = register_in(line.values().front());
  return first <= number && number < first + width;
}

}  // namespace

bool Line::is_atomic() const {
  return opcode.starts_with("ATOM") || opcode.starts_with("RED.") || opcode.starts_with("REDG.");
}

std::span<const std::string> Line::values() const {
  const auto is_predicate = [](const std::string& operand) { return operand.starts_with('P'); };
  return {std::ranges::find_if_not(operands, is_predicate), operands.end()};
}

std::vector<Line> lines_of(std::string_view listing) {
  std::vector<Line> lines;
  std::map<std::string, std::size_t, std::less<>> labels;
  std::map<std::size_t, std::string_view> jumps;
  std::vector<Place> calls;  // from the innermost
  bool calls_are_whole = false;
  while (!listing.empty()) {
    std::string_view text = take_line(listing);
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
    if (text.starts_with("//## File")) {
      if (std::exchange(calls_are_whole, false)) calls.clear();
      calls.push_back(place_in(text));
    } else if (text.ends_with(':')) {
      labels.emplace(text.substr(0, text.size() - 1), lines.size());
    } else if (text.starts_with("/*")) {
      calls_are_whole = true;
      Line& line = lines.emplace_back(line_of(text));
      if (line.is_atomic()) {
        const auto own = std::ranges::find_if_not(calls, is_library_header, &Place::file);
        if (own != calls.end()) line.place = *own;
      } else if (const std::size_t open = text.find("`("); line.opcode.starts_with("BRA")) {
        jumps[lines.size() - 1] = text.substr(open + 2, text.rfind(')') - open - 2);
      }
    }
  }
  for (const auto& [from, name] : jumps) {
    if (const auto label = labels.find(name); label != labels.end())
      lines[from].jumps_to = label->second;
  }
  return lines;
}

int register_in(const std::string& operand) {
  const std::size_t at = operand.find_first_not_of("-|~!");
  if (at == operand.npos || operand[at] != 'R' || std::isdigit(operand[at + 1]) == 0) return -1;
  return std::atoi(operand.c_str() + at + 1);
}

std::span<const Line> loop_around(const std::vector<Line>& lines, std::size_t index) {
  for (std::size_t end = index + 1; end < lines.size(); ++end) {
    if (lines[end].jumps_to <= index) return {&lines[lines[end].jumps_to], &lines[end] + 1};
  }
  return {};
}

bool may_read(const std::vector<Line>& lines, std::size_t first, int number) {
  // A path is a line, and the guard under which the register has been written on the way to it.
  std::vector<std::pair<std::size_t, std::string>> paths{{first, ""}};
  std::set<std::pair<std::size_t, std::string>> seen;
  while (!paths.empty()) {
    auto [index, written_if] = paths.back();
    paths.pop_back();
    if (index >= lines.size() || !seen.emplace(index, written_if).second) continue;
    const Line& line = lines[index];
    const std::string name = line.name();
    const bool is_branch = name == "BRA";
    if (name == "RET" || name == "CALL" || name == "BRX" || name == "JMX" || name == "JMP" ||
        (is_branch && line.jumps_to == SIZE_MAX))
      return true;
    if (reads(line, number) && (line.guard.empty() || line.guard != written_if)) return true;
    if (is_branch) paths.emplace_back(line.jumps_to, written_if);
    const bool is_written = writes(line, number);
    if (line.guard.empty() &&
        (is_written || name == "EXIT" || (is_branch && line.operands.size() == 1)))
      continue;
    if (is_written) written_if = line.guard;
    const auto is_that_guard = [&guard = written_if](const std::string& operand) {
      return guard.ends_with(operand);
    };
    if (std::ranges::any_of(line.operands, is_that_guard)) written_if.clear();  // it may change
    paths.emplace_back(index + 1, written_if);
  }
  return false;
}

}  // namespace contend::bench::profiler
