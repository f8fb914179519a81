#pragma once

#include <cstdint>

#include "harness/cuda/device_array.hpp"

namespace contend::bench {

// Fills `keys` with the first of the keys that `contend advise` gave this worker.
void upload_shared_keys(const DeviceArray<std::uint32_t>& keys);

}  // namespace contend::bench
