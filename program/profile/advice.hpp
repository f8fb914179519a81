// The cause of an atomic's cost, and its fix, in words and code.
#pragma once

#include "harness/json.hpp"
#include "program/profile/fixes.hpp"

namespace contend::bench::profiler {

struct Cause {
  std::string kind;  // for programs that read the profile
  std::string sentence;
};

Cause cause_of(const Pattern& pattern, const Time& time, const std::optional<Fix>& fix);

// A few lines, with the user's own names left to fill in.
std::string code_of(Remedy remedy, const Pattern& pattern);

// The same for a kernel in Triton, or one of PyTorch's or CuPy's that Contend's Python package
// replaces. Nothing for any other.
std::optional<std::string> python_code_of(const Pattern& pattern, const std::string& kernel_name);

extern const char* const kLockCode;

// Whether the atomics of a kernel in the profile matter, and what its fixes would gain.
std::string verdict_on(const Json& kernel);

}  // namespace contend::bench::profiler
