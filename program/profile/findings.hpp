// What one traced launch shows: the fields of its kernel in the profile.
#pragma once

#include <optional>

#include "harness/json.hpp"
#include "program/profile/sample.hpp"

namespace contend::bench::profiler {

// Of a launch that was not traced, and of an empty kernel that was timed in the same way.
struct OwnTime {
  double seconds = 0;
  double empty_seconds = 0;
};

// It has `predicted_seconds`, `measured_seconds`, `bottleneck`, `gain` and `sites`.
Json findings_of(const std::string& kernel_name, const Sample& sample,
                 const std::optional<OwnTime>& own, const Costs& costs);

}  // namespace contend::bench::profiler
