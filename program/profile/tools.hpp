// Finds the tracer, and the parts of NVIDIA's toolkit that the profiler needs.
#pragma once

#include <filesystem>

namespace contend::bench::profiler {

struct Tools {
  std::filesystem::path tracer;
  std::filesystem::path sanitizer;
  std::filesystem::path disassembler;
};

// Throws UsageError, which says how to get what is missing.
Tools find_tools();

std::filesystem::path folder_of_this_program();

}  // namespace contend::bench::profiler
