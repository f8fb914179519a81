#pragma once

#include <string>

#include "harness/json.hpp"

namespace contend::bench::profiler {

// As much of a profile as fits on one screen.
std::string screen_of(const Json& profile);

// The kernel's name on one line, without its namespaces and parameters.
std::string title_of(const Json& kernel);

}  // namespace contend::bench::profiler
