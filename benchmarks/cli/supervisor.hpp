// Runs cases in worker processes: one for each family and round, and a new one after each death.
#pragma once

#include <vector>

#include "harness/cases.hpp"
#include "harness/json.hpp"

namespace contend::bench {

struct Plan {
  std::vector<Case> cases;
  int device = 0;
  int rounds = 0;
  double timeout_seconds = 0;  // for one round of one case
};

// A row for each case and round, a case's rounds together. Fewer if the user interrupts.
std::vector<Json> supervise(const Plan& plan);

}  // namespace contend::bench
