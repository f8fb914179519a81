#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <utility>

namespace contend::bench {

// Prints on standard error. A reader that has gone, such as an interrupted `tee`, is no reason to
// abandon a run, so a failure is ignored.
template <class... Args>
void tell(fmt::format_string<Args...> format, Args&&... args) {
  std::fputs(fmt::format(format, std::forward<Args>(args)...).c_str(), stderr);
}

}  // namespace contend::bench
