#include "program/run/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "program/record/file.hpp"

namespace contend::bench {
namespace {

volatile std::sig_atomic_t interrupt_seen = 0;

template <class Result>
Result checked(Result result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

}  // namespace

Child::Child(const std::vector<std::string>& arguments, const std::string& input,
             const std::string& program) {
  std::vector<char*> argv{const_cast<char*>("contend")};
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);

  // Not a pipe, which would block the writer on a long list of cases.
  const File input_file = File::in_memory(input);
  std::array<int, 2> pipe_ends{};
  checked(pipe(pipe_ends.data()), "cannot make a pipe");
  for (const int end : pipe_ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  const pid_t parent = getpid();
  pid_ = checked(fork(), "cannot start a worker");
  if (pid_ == 0) {
    end_with_parent();
    // Ctrl-C reaches the whole group, and it is the supervisor that decides what happens then.
    std::signal(SIGINT, SIG_IGN);
    if (getppid() == parent && dup2(input_file.descriptor(), STDIN_FILENO) >= 0 &&
        dup2(pipe_ends[1], STDOUT_FILENO) >= 0) {
      execv(program.c_str(), argv.data());
    }
    _exit(127);
  }
  close(pipe_ends[1]);
  output_ = pipe_ends[0];
}

Child::~Child() {
  if (pid_ > 0) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  close(output_);
}

std::optional<std::string> Child::read_line(std::chrono::duration<double> patience) {
  constexpr int kPollMilliseconds = 100;
  // Polls are counted, and the clock is not read, so that a suspended run loses no case.
  double polls_left = patience / std::chrono::milliseconds(kPollMilliseconds);
  while (!interrupted()) {
    if (const std::size_t end = unread_.find('\n'); end != std::string::npos) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      return line;
    }
    pollfd waiting{output_, POLLIN, 0};
    if (poll(&waiting, 1, kPollMilliseconds) > 0) {
      std::array<char, 4096> buffer{};
      const ssize_t size = read(output_, buffer.data(), buffer.size());
      if (size <= 0) break;
      unread_.append(buffer.data(), size);
    } else if (--polls_left <= 0) {
      silent_seconds_ = patience.count();
      break;
    }
  }
  return std::nullopt;
}

std::string Child::finish() {
  // A child that is already dying keeps the status that it died with.
  kill(pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = -1;
  if (silent_seconds_) return fmt::format("timed out after {:g} s", *silent_seconds_);
  if (WIFSIGNALED(status)) {
    // A scheduler ends every process of a job, in any order. That is an interrupt and no crash.
    if (WTERMSIG(status) == SIGTERM) std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return fmt::format("crashed with signal {} ({})", WTERMSIG(status),
                       strsignal(WTERMSIG(status)));
  }
  return fmt::format("exited with status {}", WEXITSTATUS(status));
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupt_seen = 1; });
}

bool interrupted() { return interrupt_seen != 0; }

}  // namespace contend::bench
