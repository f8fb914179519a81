// The one Google Benchmark fixture, which runs any case of any family.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/cases.hpp"

namespace contend::bench {

// What Google Benchmark's own record of a run has no place for, or keeps differently by version.
struct Outcome {
  enum class Status { measured, skipped, failed };

  Status status = Status::measured;
  std::string message{};
  bool device_lost = false;  // this process cannot be trusted with another case
  bool device_reset = false;
  std::map<std::string, std::string> conditions{};
  Detail detail{};
};

class Observer {
 public:
  virtual ~Observer() = default;
  virtual void started(const Case& one) = 0;
  virtual void finished(const Outcome& outcome) = 0;
};

// Registers a fixture for each case. `observer` may be null.
void register_cases(const std::vector<Case>& cases, Observer* observer);

// Frees the input that the last case left for the next. Call it before a driver shuts down.
void release_input();

}  // namespace contend::bench
