// The user's keys on their way from `contend advise` to its workers: one copy, in a file in memory.
#pragma once

#include <cstdint>

#include "harness/device_array.hpp"

namespace contend::bench {

// In a worker: `file` holds unsigned keys of `key_bytes` each.
void use_shared_keys(int file, int key_bytes);

// Fills `keys` with the first of them.
void upload_shared_keys(const DeviceArray<std::uint32_t>& keys);

}  // namespace contend::bench
