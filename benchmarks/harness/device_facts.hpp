#pragma once

#include "harness/json.hpp"

namespace contend::bench {

// The GPU's part of a result file's context, or {"no_gpu_reason": ...}. Starts the CUDA driver.
Json device_facts(int device);

}  // namespace contend::bench
