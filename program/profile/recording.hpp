// The logs that the tracer left, of all the processes together. See profiler/trace.hpp.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace contend::bench::profiler {

struct Code {
  std::uint64_t symbol = 0, pc = 0, bytes = 0;
};

struct TracedLaunch {
  std::uint64_t number = 0, blocks = 0, threads = 0;
  std::filesystem::path trace, cubin;
  std::vector<Code> code;
  // If the trace is of a whole graph: the threads of all the launches of this kernel in it.
  std::uint64_t threads_in_graph = 0;
  int major_version = 0;
  std::string gpu_name;
};

struct TimedLaunch {
  std::uint64_t stands_for = 0, blocks = 0;
  double seconds = 0, empty_seconds = 0;
};

// The launches of one kernel that have about the same number of threads.
struct Shape {
  std::int64_t launches = 0;
  std::vector<TracedLaunch> traced;
  std::vector<TimedLaunch> timed;
  bool in_graph = false;
  std::set<std::string> skipped;  // why
};

using Shapes = std::map<int, Shape>;  // by size class

struct Recording {
  int processes = 0;
  int plain_kernels = 0;
  std::map<std::string, Shapes> kernels;  // by their names in the cubin
  std::set<std::string> problems;
};

Recording read_recording(const std::filesystem::path& folder);

// Adds the times of a second run.
void add_times(Recording& recording, const Recording& timed);

}  // namespace contend::bench::profiler
