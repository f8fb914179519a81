// Matches the names of cases against a user's regular expression, in bounded time.
#pragma once

#include "harness/cases.hpp"

namespace contend::bench {

// The cases whose name contains a match of `filter`, in ECMAScript syntax. Throws UsageError if the
// filter is no regular expression, or takes more than `seconds` of CPU time.
std::vector<Case> matching(std::vector<Case> cases, const std::string& filter,
                           unsigned seconds = 5);

}  // namespace contend::bench
