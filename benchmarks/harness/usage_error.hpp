#pragma once

#include <stdexcept>

namespace contend::bench {

// The command or its input is wrong: exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace contend::bench
