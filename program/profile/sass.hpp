// The instructions in nvdisasm's text of one function.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace contend::bench::profiler {

struct Place {
  std::string_view file;
  int line = 0;
};

struct Line {
  // The opcode up to its first dot.
  [[nodiscard]] std::string name() const { return opcode.substr(0, opcode.find('.')); }
  [[nodiscard]] bool is_atomic() const;
  // The operands, without the predicates that it sets.
  [[nodiscard]] std::span<const std::string> values() const;

  std::uint64_t offset = 0;
  std::string guard;  // such as "@!P0"; empty if it always runs
  std::string opcode;
  std::vector<std::string> operands;
  Place place;                      // of the user's call, for an atomic
  std::size_t jumps_to = SIZE_MAX;  // the index of a line
};

std::vector<Line> lines_of(std::string_view listing);

// The number of the register in "R4", "-R4" or "R4.reuse". Else -1.
int register_in(const std::string& operand);

// The innermost one around a line. Empty if there is none.
std::span<const Line> loop_around(const std::vector<Line>& lines, std::size_t index);

// Whether any path from lines[first] may read a register before it writes it.
bool may_read(const std::vector<Line>& lines, std::size_t first, int number);

}  // namespace contend::bench::profiler
