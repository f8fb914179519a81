// Matches names against a user's regular expression, in bounded time.
#pragma once

#include <string>
#include <vector>

namespace contend::bench {

// For each name, whether it contains a match of `filter`, in ECMAScript syntax. Throws UsageError
// if the filter is no regular expression, or takes more than `cpu_seconds` for all the names.
std::vector<bool> match_names(const std::vector<std::string>& names, const std::string& filter,
                              int cpu_seconds = 5);

}  // namespace contend::bench
