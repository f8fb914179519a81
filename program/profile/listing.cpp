#include "program/profile/listing.hpp"

#include <algorithm>
#include <regex>
#include <set>

#include "program/profile/sass.hpp"
#include "program/text/strings.hpp"

namespace contend::bench::profiler {
namespace {

// Follows what the loop reads from memory, and the atomic's result, through its registers. If that
// reaches the value to compare with, it is a retry loop, and the arithmetic on the way is its job.
// Returns the registers that hold such values at the loop's end.
std::set<int> follow_loop(std::span<const Line> loop, const Line& atomic,
                          Instruction& instruction) {
  std::set<int> found;
  std::set<Combine> jobs;
  const auto is_found = [&](const std::string& operand) {
    return found.contains(register_in(operand));
  };
  for (int pass = 0; pass < 2; ++pass) {
    for (const Line& line : loop) {
      const auto values = line.values();
      const std::string name = line.name();
      if (values.empty() || name.starts_with("ST")) continue;
      if (&line == &atomic && values.size() > 2 && is_found(values[2]))
        instruction.retry_loop = true;
      if (&line == &atomic && pass == 1 && !is_found(values.back())) jobs.insert(Combine::other);
      const bool sets_only_predicates = name.ends_with("SETP") || name.ends_with("SETP2");
      const bool uses = std::ranges::any_of(values.subspan(sets_only_predicates ? 0 : 1), is_found);
      const bool is_float = name.starts_with('F') || name.starts_with('D') || name.starts_with('H');
      if (uses) {
        if (contains(name, "MNMX") || (is_float && sets_only_predicates))
          jobs.insert(Combine::min_max);
        if (contains(line.opcode, "ADD") || name == "HFMA2") jobs.insert(Combine::add);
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
  return found;
}

// The loop's add, minimum or maximum, if it does nothing else but copy values and try again.
const Line* only_operation(std::span<const Line> loop, const Line& atomic) {
  static const std::regex operation(
      R"((FADD|FMNMX)(\.FTZ)?|DADD|VIADD|IADD3?|IMAD\.IADD|V?IMNMX(\.[SU]32)?)");
  static const std::regex neutral(
      R"((U?MOV|IMAD\.(MOV|U32)|U?LDCU?|YIELD|NOP|ISETP\.(NE|EQ)\S*\.EX)(\..*)?)");
  const Line* only = nullptr;
  int comparisons = 0;
  for (const Line& line : loop.first(loop.size() - 1)) {
    const std::string& opcode = line.opcode;
    if (!line.guard.empty()) return nullptr;
    if (&line == &atomic || std::regex_match(opcode, neutral)) continue;
    if (opcode.starts_with("ISETP.NE") || opcode.starts_with("ISETP.EQ")) {
      ++comparisons;
    } else if (opcode.starts_with("LD")) {
      // It may read the value to compare with, but no other.
      if (register_in(line.values().front()) != register_in(atomic.values()[2])) return nullptr;
    } else if (only == nullptr && std::regex_match(opcode, operation)) {
      only = &line;
    } else {
      return nullptr;
    }
  }
  if (only == nullptr || comparisons != 1) return nullptr;
  // It takes the value to compare with once, and with no sign or absolute value applied.
  const auto is_old = [&](const std::string& operand) {
    return register_in(operand) == register_in(atomic.values()[2]);
  };
  const auto sources = only->values().subspan(1);
  const bool takes_it = std::ranges::count_if(sources, is_old) == 1 &&
                        std::ranges::find_if(sources, is_old)->starts_with('R');
  return takes_it ? only : nullptr;
}

// On sm_75, a loop leaves by a forward branch, and then votes on yielding before it goes back.
// This gives it without the vote, so that its last line is the branch that decides.
std::span<const Line> without_vote(std::span<const Line> loop) {
  static const std::regex of_vote(R"((MOV|IMAD\.MOV|VOTEU?|YIELD|LOP3|BRA\.U)(\..*)?)");
  if (loop.back().opcode != "BRA.U") return loop;
  std::size_t size = loop.size();
  while (size > 1 && std::regex_match(loop[size - 1].opcode, of_vote)) --size;
  return loop[size - 1].opcode == "BRA" ? loop.first(size) : loop;
}

// `found` is what follow_loop() gave.
void describe_retry_loop(const std::vector<Line>& lines, std::span<const Line> loop,
                         const Line& atomic, const std::set<int>& found, Instruction& instruction) {
  const std::span<const Line> body = without_vote(loop);
  const Line* operation = only_operation(body, atomic);
  // Only the compiler makes a CAST, and only from an atomic that the GPU lacks.
  instruction.only_combines = operation != nullptr || (contains(atomic.opcode, ".CAST") &&
                                                       instruction.combine == Combine::add);
  instruction.keeps_greatest = operation != nullptr && operation->operands.back() == "!PT";
  const std::size_t after =
      body.size() < loop.size() ? body.back().jumps_to : &loop.back() - lines.data() + 1;
  const bool is_wide = contains(atomic.opcode, ".64");
  instruction.result_is_used = std::ranges::any_of(found, [&](int number) {
    return may_read(lines, after, number) || (is_wide && may_read(lines, after, number | 1));
  });
}

Instruction describe(const std::vector<Line>& lines, std::size_t index) {
  const Line& line = lines[index];
  const std::string& opcode = line.opcode;
  const auto values = line.values();
  // The compiler makes an add of an atomicInc that has no limit, so any other wraps.
  const bool adds = contains(opcode, ".ADD") || contains(opcode, ".POPC.INC");
  const bool returns = opcode.starts_with("ATOM") && !values.empty() && register_in(values[0]) >= 0;
  const Instruction alone{.opcode = opcode,
                          .file = std::string(line.place.file),
                          .line = line.place.line,
                          .combine = adds ? Combine::add
                                     : contains(opcode, ".MIN") || contains(opcode, ".MAX")
                                         ? Combine::min_max
                                     : contains(opcode, ".EXCH") ? Combine::exchange
                                                                 : Combine::other,
                          .floats = contains(opcode, ".F") || contains(opcode, ".BF16"),
                          .packed = contains(opcode, "x") || contains(opcode, "F16"),
                          .returns = returns,
                          .compares = contains(opcode, ".CAS"),
                          .result_is_used = returns,
                          .keeps_greatest = contains(opcode, ".MAX"),
                          .system_scope = contains(opcode, ".SYS")};
  const auto loop = loop_around(lines, index);
  Instruction instruction = alone;
  if (alone.compares) {
    const std::set<int> found = follow_loop(loop, line, instruction);
    if (instruction.retry_loop) {
      describe_retry_loop(lines, loop, line, found, instruction);
      return instruction;
    }
  }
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
    if (lines[i].is_atomic()) atomics[lines[i].offset] = describe(lines, i);
  }
  return atomics;
}

}  // namespace contend::bench::profiler
