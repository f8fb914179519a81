// `contend profile`: runs the user's program under the tracer, and reports on its atomics.
#pragma once

#include <string>
#include <vector>

namespace contend::bench {

struct ProfileOptions {
  std::vector<std::string> command;
  std::string kernel;
  std::string out;
  std::string costs;
  bool time = false;
};

// Prints only on standard error. It ends as the program did: with its exit status, or its signal.
int profile_program(const ProfileOptions& options);

}  // namespace contend::bench
