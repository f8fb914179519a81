#pragma once

#include "harness/backend.hpp"

namespace contend::bench {

// Asks NVIDIA's driver, and records `other_processes` and `throttle_reasons`.
std::unique_ptr<Watch> watch_card(const std::string& bus_id);

}  // namespace contend::bench
