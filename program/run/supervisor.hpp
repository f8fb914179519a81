// Runs cases in worker processes: one for each family and round, and a new one after each death.
#pragma once

#include <string>
#include <vector>

#include "harness/cases.hpp"
#include "program/record/journal.hpp"
#include "program/record/result_file.hpp"
#include "program/run/devices.hpp"

namespace contend::bench {

struct Plan {
  [[nodiscard]] std::size_t rows() const { return cases.size() * rounds; }

  std::vector<Case> cases;
  Device device;
  int rounds = 3;
  double timeout_seconds = 0;  // for one round of one case; 0 for the default
  std::vector<std::string> worker_arguments{};
  int first_round = 0;  // as the workers count, which decides the placements
};

// Each reset of a GPU can end the user's desktop, so a run stops at this many.
constexpr int kMostResets = 2;

bool reset_the_device(const Json& row);
// Whether its case hung or reset the device, and so is not tried again.
bool is_final(const Json& row);

// Measures each round of each case that `record` lacks, until the user interrupts or the device has
// been reset too often, and leaves a case's rounds together. Adds the time and the card's
// disturbances to the context. All that also goes to `journal` as it happens, unless that is null.
void supervise(const Plan& plan, Record& record, const Journal* journal);

}  // namespace contend::bench
