// `contend run`: from the user's options to result files and an exit status.
#pragma once

#include <string>

#include "program/run/selection.hpp"

namespace contend::bench {

struct RunOptions {
  Selection selection;
  std::string device;  // as choose_devices() takes it
  std::string label;
  std::string out;
  int rounds = 0;              // 0: the preset's
  double timeout_seconds = 0;  // 0: the default
  bool resume = false;
  std::string against;  // another build of the program, to alternate with
  int first_round = 0;
};

// Prints each result file's path on standard output, and all else on standard error.
int run(const RunOptions& options);

}  // namespace contend::bench
