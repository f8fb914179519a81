#include "program/profile/tools.hpp"

#include <cstdlib>
#include <sstream>
#include <vector>

#include "harness/system.hpp"
#include "program/output.hpp"

// Where the libraries are installed. A user's own benchmark program has no such folder.
#ifndef CONTEND_LIBRARIES_FROM_PROGRAM
#define CONTEND_LIBRARIES_FROM_PROGRAM "."
#endif

namespace contend::bench::profiler {
namespace {

namespace fs = std::filesystem;

// The folders in a variable such as PATH.
void add_folders(std::vector<fs::path>& folders, const char* variable) {
  const char* value = std::getenv(variable);
  std::istringstream list(value == nullptr ? "" : value);
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
}

fs::path first_with(const std::vector<fs::path>& folders, const char* file, const char* advice) {
  for (const fs::path& folder : folders) {
    std::error_code unreadable;
    if (fs::is_regular_file(folder / file, unreadable)) return fs::canonical(folder / file);
  }
  throw UsageError(fmt::format("profile needs {}. {}", file, advice));
}

}  // namespace

fs::path folder_of_this_program() { return fs::canonical(kThisProgram).parent_path(); }

Tools find_tools() {
  const fs::path here = folder_of_this_program();
  const char* cuda_home = std::getenv("CUDA_HOME");
  const fs::path toolkit = cuda_home == nullptr ? "/usr/local/cuda" : cuda_home;
  std::vector<fs::path> libraries{here};
  add_folders(libraries, "LD_LIBRARY_PATH");
  libraries.push_back(toolkit / "compute-sanitizer");
  std::vector<fs::path> programs;
  add_folders(programs, "PATH");
  programs.insert(programs.end(), {toolkit / "bin", here});
  return {
      first_with({here, here / CONTEND_LIBRARIES_FROM_PROGRAM / "profiler"}, "libcontend_tracer.so",
                 "Contend builds it only with nvcc and NVIDIA's Compute Sanitizer API. Install "
                 "the toolkit's cuda-sanitizer package and build again, or, with CUDA 13.0, run "
                 "./run_all.sh --build-only, which downloads the API."),
      first_with(libraries, "libsanitizer-public.so",
                 "It is NVIDIA's Compute Sanitizer API. Set CUDA_HOME to a toolkit that has it, or "
                 "install nvidia-cuda-sanitizer-api with pip and add its folder to "
                 "LD_LIBRARY_PATH. Use the version of CUDA that Contend was built with."),
      first_with(programs, "nvdisasm",
                 "Set CUDA_HOME to a toolkit that has it, or install nvidia-cuda-nvdisasm with pip "
                 "and add its folder to PATH.")};
}

}  // namespace contend::bench::profiler
