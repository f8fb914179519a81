#include "program/profile/listing.hpp"

#include <algorithm>
#include <regex>
#include <set>
#include <span>
#include <sstream>
#include <utility>
#include <vector>

#include "program/text/strings.hpp"

namespace contend::bench::profiler {
namespace {

struct Place {
  std::string_view file;
  int line = 0;
};

struct Line {
  std::uint64_t offset = 0;
  std::string opcode;
  std::vector<std::string> operands;
  Place place;
  std::size_t jumps_back_to = SIZE_MAX;  // the index of a line
};

bool is_atomic(const std::string& opcode) {
  return opcode.starts_with("ATOM") || opcode.starts_with("RED.") || opcode.starts_with("REDG.");
}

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
  if (line.opcode.starts_with('@')) words >> line.opcode;
  while (std::getline(words >> std::ws, word, ',')) line.operands.push_back(word);
  return line;
}

std::vector<Line> lines_of(std::string_view listing) {
  std::vector<Line> lines;
  std::map<std::string, std::size_t, std::less<>> labels;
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
      if (is_atomic(line.opcode)) {
        const auto own = std::ranges::find_if_not(calls, is_library_header, &Place::file);
        if (own != calls.end()) line.place = *own;
      } else if (const std::size_t open = text.find("`("); line.opcode.starts_with("BRA")) {
        const auto label = labels.find(text.substr(open + 2, text.rfind(')') - open - 2));
        if (label != labels.end()) line.jumps_back_to = label->second;
      }
    }
  }
  return lines;
}

// The number of the register in "R4", "-R4" or "R4.reuse". Else -1.
int register_in(const std::string& operand) {
  const std::size_t at = operand.find_first_not_of("-|~!");
  if (at == operand.npos || operand[at] != 'R' || std::isdigit(operand[at + 1]) == 0) return -1;
  return std::atoi(operand.c_str() + at + 1);
}

// Predicates that it sets come first.
std::span<const std::string> values_of(const Line& line) {
  const auto is_predicate = [](const std::string& operand) { return operand.starts_with('P'); };
  return {std::ranges::find_if_not(line.operands, is_predicate), line.operands.end()};
}

// The innermost one around a line. Empty if there is none.
std::span<const Line> loop_around(const std::vector<Line>& lines, std::size_t index) {
  for (std::size_t end = index + 1; end < lines.size(); ++end) {
    if (lines[end].jumps_back_to <= index)
      return {&lines[lines[end].jumps_back_to], &lines[end] + 1};
  }
  return {};
}

// Follows what the loop reads from memory, and the atomic's result, through its registers. If that
// reaches the value to compare with, it is a retry loop, and the arithmetic on the way is its job.
void follow_loop(std::span<const Line> loop, const Line& atomic, Instruction& instruction) {
  std::set<int> found;
  std::set<Combine> jobs;
  const auto is_found = [&](const std::string& operand) {
    return found.contains(register_in(operand));
  };
  for (int pass = 0; pass < 2; ++pass) {
    for (const Line& line : loop) {
      const auto values = values_of(line);
      const std::string name = line.opcode.substr(0, line.opcode.find('.'));
      if (values.empty() || name.starts_with("ST")) continue;
      if (&line == &atomic && values.size() > 2 && is_found(values[2]))
        instruction.retry_loop = true;
      const bool sets_only_predicates = name.ends_with("SETP") || name.ends_with("SETP2");
      const bool uses = std::ranges::any_of(values.subspan(sets_only_predicates ? 0 : 1), is_found);
      const bool is_float = name.starts_with('F') || name.starts_with('D') || name.starts_with('H');
      if (uses) {
        if (contains(name, "MNMX") || (is_float && sets_only_predicates))
          jobs.insert(Combine::min_max);
        if (contains(name, "ADD") || name == "HFMA2") jobs.insert(Combine::add);
        if (contains(name, "MUL") || name == "FFMA" || name == "DFMA" || name == "MUFU")
          jobs.insert(Combine::other);
        instruction.floats |= is_float;
        instruction.packed |= name.starts_with('H');
      }
      const int result = register_in(values.front());
      if (sets_only_predicates || result < 0) continue;
      if (uses || &line == &atomic || (name.starts_with("LD") && name != "LDC")) {
        found.insert(result);
      } else {
        found.erase(result);
      }
    }
  }
  if (jobs.size() == 1) instruction.combine = *jobs.begin();
}

Instruction describe(const std::vector<Line>& lines, std::size_t index) {
  const Line& line = lines[index];
  const std::string& opcode = line.opcode;
  const auto values = values_of(line);
  const Instruction alone{
      .opcode = opcode,
      .file = std::string(line.place.file),
      .line = line.place.line,
      .combine = contains(opcode, ".ADD") || contains(opcode, ".INC")   ? Combine::add
                 : contains(opcode, ".MIN") || contains(opcode, ".MAX") ? Combine::min_max
                 : contains(opcode, ".EXCH")                            ? Combine::exchange
                                                                        : Combine::other,
      .floats = contains(opcode, ".F") || contains(opcode, ".BF16"),
      .packed = contains(opcode, "x") || contains(opcode, "F16"),
      .returns = opcode.starts_with("ATOM") && !values.empty() && register_in(values[0]) >= 0,
      .compares = contains(opcode, ".CAS")};
  const auto loop = loop_around(lines, index);
  Instruction instruction = alone;
  if (alone.compares) follow_loop(loop, line, instruction);
  if (instruction.retry_loop) return instruction;
  instruction = alone;
  instruction.may_spin =
      !loop.empty() && alone.returns && (alone.compares || alone.combine == Combine::exchange);
  return instruction;
}

}  // namespace

std::map<std::uint64_t, Instruction> atomics_in(std::string_view listing) {
  const std::vector<Line> lines = lines_of(listing);
  std::map<std::uint64_t, Instruction> atomics;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (is_atomic(lines[i].opcode)) atomics[lines[i].offset] = describe(lines, i);
  }
  return atomics;
}

}  // namespace contend::bench::profiler
