// Where the profiler gets the cost model's constants for a GPU.
#pragma once

#include <string>

#include "program/model/costs.hpp"

namespace contend::bench::profiler {

struct Constants {
  Costs costs;
  std::string source;  // for the report
};

// Throws UsageError unless `runs`, a result file or a folder of them, has all the cases.
void require_constants_in(const std::string& runs);

// From `runs` if that is given. Otherwise from the newest local run of this model, else from a
// published one, and else it measures them.
Constants constants_for(const std::string& gpu_name, const std::string& runs);

}  // namespace contend::bench::profiler
