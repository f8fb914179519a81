// `contend run`: from the user's options to a result file and an exit status.
#pragma once

#include <string>

#include "harness/cases.hpp"

namespace contend::bench {

struct RunOptions {
  Selection selection;
  std::string device;  // an index, "cpu", or empty for device 0 if there is one and else the CPU
  std::string label;
  std::string out;
  int rounds = 3;
  double timeout_seconds = 60;
};

// Prints the result file's path on standard output, and all else on standard error.
int run(const RunOptions& options);

}  // namespace contend::bench
