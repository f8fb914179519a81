// This program or another build of it, started as a child whose standard output is read line by
// line.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "harness/system.hpp"

namespace contend::bench {

class Child {
 public:
  // `input` becomes its standard input. It dies with this object, and with this process.
  Child(const std::vector<std::string>& arguments, const std::string& input,
        const std::string& program = kThisProgram);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // The next line; nothing once the child has ended, stayed silent for `patience`, or the user
  // has interrupted the run.
  std::optional<std::string> read_line(std::chrono::duration<double> patience);

  // Stops the child if it still runs, and says how it ended: "crashed with ...", "timed out ...".
  std::string finish();

 private:
  pid_t pid_ = -1;
  int output_ = -1;
  std::string unread_;
  std::optional<double> silent_seconds_;
};

// Makes SIGINT and SIGTERM set interrupted() in place of ending the process.
void catch_interrupts();
bool interrupted();

}  // namespace contend::bench
