// Starts the user's program, and NVIDIA's disassembler.
#pragma once

#include <csignal>
#include <map>
#include <string>
#include <vector>

namespace contend::bench::profiler {

// Runs it with this process's streams and more `environment`, and returns waitpid()'s status.
// Meanwhile, a signal that asks this process to end goes to the program, which decides.
// Throws UsageError if it cannot be started.
int run_program(const std::vector<std::string>& command,
                const std::map<std::string, std::string>& environment);

// Puts off an interrupt from hold() until its own end.
class InterruptsHeld {
 public:
  InterruptsHeld() { sigprocmask(SIG_BLOCK, nullptr, &before_); }
  InterruptsHeld(const InterruptsHeld&) = delete;
  InterruptsHeld& operator=(const InterruptsHeld&) = delete;
  ~InterruptsHeld() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

  void hold() const;

 private:
  sigset_t before_{};
};

// Its standard output, or nothing if it fails.
std::string output_of(const std::vector<std::string>& command);

// "exited with status 3", or "was ended by signal 2 (Interrupt)".
std::string ending_of(int status);

// Ends this process by the same signal, or returns the exit status.
int end_like(int status);

}  // namespace contend::bench::profiler
