#pragma once

#include "harness/json.hpp"

namespace contend::bench {

// Starts the CUDA driver, and tells:
//   facts          the GPU's part of a result file's context, or {"no_gpu_reason": ...}
//   device_count   how many GPUs are visible
//   bus_id, uuid   which card it is; these never go into a file
Json probe_device(int device);

}  // namespace contend::bench
