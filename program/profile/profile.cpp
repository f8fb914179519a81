#include "program/profile/profile.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <regex>

#include "profiler/trace.hpp"
#include "program/output.hpp"
#include "program/profile/analysis.hpp"
#include "program/profile/process.hpp"
#include "program/profile/screen.hpp"
#include "program/profile/tools.hpp"
#include "program/record/build_info.hpp"
#include "program/record/file.hpp"
#include "program/record/result_names.hpp"

namespace contend::bench {
namespace profiler {
namespace {

namespace fs = std::filesystem;

// A private folder for the tracer and what it records.
class Scratch {
 public:
  explicit Scratch(const Tools& tools) {
    const char* parent = std::getenv("TMPDIR");
    std::string name = fs::absolute(parent != nullptr && *parent != 0 ? parent : "/tmp") /
                       "contend-profile-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) cannot_write(name, std::strerror(errno));
    path_ = name;
    // The tracer looks for the Sanitizer API beside itself.
    fs::create_symlink(tools.tracer, path_ / "tracer.so");
    fs::create_symlink(tools.sanitizer, path_ / "libsanitizer-public.so");
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  // Returns waitpid()'s status.
  int run(const ProfileOptions& options, bool time_only, Recording& recording) const {
    const fs::path folder = path_ / (time_only ? "timed" : "traced");
    fs::create_directory(folder);
    const int status =
        run_program(options.command, {{"CUDA_INJECTION64_PATH", path_ / "tracer.so"},
                                      {trace::kFolderVariable, folder},
                                      {trace::kKernelVariable, options.kernel},
                                      {trace::kTimeOnlyVariable, time_only ? "1" : ""}});
    recording = read_recording(folder);
    return status;
  }

 private:
  fs::path path_;
};

// Only a profile is replaced.
void require_writable(const fs::path& out) {
  if (!holds_nothing(out) &&
      !(fs::is_regular_file(out) &&
        Json::parse(read_file(out), nullptr, false).contains("contend_profile")))
    throw UsageError(fmt::format("--out {}: it exists, and is not a profile", out.string()));
  make_folder_for(out);
  const bool is_new = !fs::exists(fs::symlink_status(out));
  const File file(open(out.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666), out);
  if (is_new) fs::remove(out);
}

// Before the program runs, which may take hours.
void require_valid(const ProfileOptions& options) {
  constexpr std::size_t kLongestPattern = 1000;  // std::regex can overflow the stack on more
  if (options.kernel.size() > kLongestPattern)
    throw UsageError(fmt::format("--kernel takes at most {} characters", kLongestPattern));
  try {
    const std::regex pattern(options.kernel);
  } catch (const std::regex_error& error) {
    throw UsageError(
        fmt::format("--kernel '{}' is not a regular expression: {}", options.kernel, error.what()));
  }
  if (!options.costs.empty()) require_constants_in(options.costs);
  if (!options.out.empty()) require_writable(options.out);
}

// Returns waitpid()'s status.
int run_and_report(const ProfileOptions& options) {
  const Tools tools = find_tools();
  const InterruptsHeld interrupts;
  const Scratch scratch(tools);
  Recording recording;
  const int status = scratch.run(options, false, recording);
  std::vector<std::string> notes;
  if (status != 0) {
    notes.push_back(fmt::format("The program {}{}.", ending_of(status),
                                options.time ? ", so it was not run again for --time" : ""));
  } else if (Recording timed; options.time) {
    if (const int second = scratch.run(options, true, timed); second != 0)
      notes.push_back(fmt::format("In the run for --time, the program {}.", ending_of(second)));
    add_times(recording, timed);
  }
  interrupts.hold();  // so that a second Ctrl-C neither loses the report nor leaves the folder
  if (!options.kernel.empty() && recording.processes > 0 && recording.kernels.empty())
    notes.emplace_back("--kernel matched no kernel that has atomics.");

  try {
    Json profile = {
        {"contend_profile", 1}, {"contend_version", build::version}, {"command", options.command}};
    profile.update(analyse(recording, tools.disassembler, [&](const std::string& gpu_name) {
      return constants_for(gpu_name, options.costs);
    }));
    for (Json& kernel : profile["kernels"]) kernel["title"] = title_of(kernel);
    for (const std::string& note : notes) profile["notes"].push_back(note);
    print_message("{}", screen_of(profile));
    if (!options.out.empty()) {
      File(open(options.out.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), options.out)
          .write(one_line(profile) + "\n");
    }
  } catch (const std::exception& error) {
    if (status == 0) throw;
    print_message("contend: {}\n", error.what());
  }
  return status;
}

}  // namespace
}  // namespace profiler

int profile_program(const ProfileOptions& options) {
  profiler::require_valid(options);
  return profiler::end_like(profiler::run_and_report(options));
}

}  // namespace contend::bench
