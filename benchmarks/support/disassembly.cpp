#include "support/disassembly.hpp"

#include <algorithm>
#include <sstream>
#include <vector>

#include "harness/cuda/gpu.hpp"

namespace contend::bench {

// Lines of "sm_90", "Function NAME" and opcodes, from cmake/Disassemble.cmake.
extern const char* const disassembly;

Detail read_instructions(std::string_view listing, const std::string& kernel, int architecture,
                         const Axes& axes) {
  const bool asks_for_cas = axes.is("op", "cas") || axes.is("op", "cas_failing");
  // An atomic on a generic address brings a fallback that runs only on the block's shared memory.
  const auto runs = [&](const std::string& opcode) {
    return axes.is("memory", "shared") || !opcode.starts_with("ATOMS");
  };
  std::istringstream lines{std::string(listing)};
  std::vector<std::string> opcodes;
  bool in_architecture = false;
  bool in_kernel = false;
  bool found = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("sm_")) {
      in_architecture = std::stoi(line.substr(3)) == architecture;
    } else if (line.starts_with("Function ")) {
      in_kernel = in_architecture && line == "Function " + kernel;
      found |= in_kernel;
    } else if (in_kernel && runs(line) &&
               std::find(opcodes.begin(), opcodes.end(), line) == opcodes.end()) {
      opcodes.push_back(line);
    }
  }
  if (!found) return {{"implementation", "unknown"}};
  if (opcodes.empty()) return {};

  std::string all;
  for (const std::string& opcode : opcodes) all += (all.empty() ? "" : " ") + opcode;
  const auto has = [&](const char* part) { return all.find(part) != std::string::npos; };
  Detail detail{{"instruction", all}};
  if (has("ATOM") || has("RED"))
    detail["implementation"] = has(".CAS") && !asks_for_cas ? "emulated" : "native";
  return detail;
}

Detail instructions_of_kernel(const void* kernel, const Axes& axes) {
  const char* name = kernel_name(kernel);
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, kernel));
  return read_instructions(disassembly, name, compiled.binaryVersion, axes);
}

}  // namespace contend::bench
