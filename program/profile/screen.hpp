#pragma once

#include <string>

#include "harness/json.hpp"

namespace contend::bench::profiler {

// As much of a profile as fits on one screen.
std::string screen_of(const Json& profile);

}  // namespace contend::bench::profiler
