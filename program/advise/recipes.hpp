#pragma once

#include <string>

namespace contend::bench {

// The code that a user needs to call a strategy; empty for one that is only a benchmark's kernel.
std::string recipe(const std::string& job, const std::string& strategy);

// The same, in a form that skips keys outside [0, bins). With `inside_bins`, some key in that range
// is to be ignored too, and a kernel that replaces it comes first.
std::string recipe_with_ignored_keys(const std::string& job, const std::string& strategy,
                                     bool inside_bins);

}  // namespace contend::bench
