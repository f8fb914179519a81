#pragma once

#include <string>

#include "harness/json.hpp"

namespace contend::bench {

// The answer for a terminal. It says nothing that the JSON does not.
std::string answer_as_text(const Json& answer);

}  // namespace contend::bench
