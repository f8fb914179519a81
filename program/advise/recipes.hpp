#pragma once

#include <string>

namespace contend::bench {

// The code that a user needs to call a strategy; empty for one that is only a benchmark's kernel.
std::string recipe(const std::string& job, const std::string& strategy);

}  // namespace contend::bench
