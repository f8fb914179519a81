#include "program/profile/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "program/output.hpp"
#include "program/record/file.hpp"

namespace contend::bench::profiler {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!changes.contains({*entry, std::strcspn(*entry, "=")})) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : changes) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

}  // namespace

int run_program(const std::vector<std::string>& command,
                const std::map<std::string, std::string>& environment) {
  sigset_t awaited, before, restored;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2})
    sigaddset(&awaited, signal);
  std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, the status is lost
  sigprocmask(SIG_BLOCK, &awaited, &before);
  sigemptyset(&restored);
  sigaddset(&restored, SIGXFSZ);  // which main() ignores

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &before);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  const std::vector<std::string> entries = environment_with(environment);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command.front().c_str(), nullptr, &attributes,
                                 pointers_to(command).data(), pointers_to(entries).data());
  posix_spawnattr_destroy(&attributes);

  int status = 0;
  while (error == 0 && waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t sent{};
    const int signal = sigwaitinfo(&awaited, &sent);
    // A terminal sends its signals to the program too.
    if (signal > 0 && signal != SIGCHLD && sent.si_code == SI_USER && sent.si_pid != child)
      kill(child, signal);
  }
  // One that came as the program ended must not take the report away.
  for (const timespec now{}; sigtimedwait(&awaited, nullptr, &now) > 0;) {
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  if (error != 0)
    throw UsageError(fmt::format("cannot run {}: {}", command.front(), std::strerror(error)));
  return status;
}

void InterruptsHeld::hold() const {
  sigset_t held = before_;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) sigaddset(&held, signal);
  sigprocmask(SIG_SETMASK, &held, nullptr);
}

std::string output_of(const std::vector<std::string>& command) {
  const File output = File::in_memory("");
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = posix_spawnp(&child, command.front().c_str(), &streams, nullptr,
                            pointers_to(command).data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (status != 0 || waitpid(child, &status, 0) < 0 || status != 0) return "";
  std::string text(lseek(output.descriptor(), 0, SEEK_END), 0);
  text.resize(std::max(pread(output.descriptor(), text.data(), text.size(), 0), 0L));
  return text;
}

std::string ending_of(int status) {
  if (!WIFSIGNALED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

int end_like(int status) {
  if (!WIFSIGNALED(status)) return WEXITSTATUS(status);
  const rlimit no_core{0, 0};  // which would replace the program's
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(WTERMSIG(status), SIG_DFL);
  std::raise(WTERMSIG(status));
  return 128 + WTERMSIG(status);
}

}  // namespace contend::bench::profiler
