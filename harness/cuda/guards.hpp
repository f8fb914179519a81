// Guard bytes on both sides of every DeviceArray, which catch a write just outside it.
//
// Arrays have them only in a program with a user's strategy. Its peers then run on the same arrays,
// at the same addresses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "harness/workload.hpp"

namespace contend::bench {

// On each side of an array. Zero in a program that has no guards.
std::size_t guard_bytes();

// Guards an array for as long as the result lives. `address` is asked each time, since arrays move.
std::shared_ptr<void> guard_array(std::function<void*()> address, std::int64_t size,
                                  std::size_t element_bytes);

// The same launch, with all guards filled before each sample and checked after it. Both are
// untimed.
Launch with_guards(Launch launch, Workload& workload);

}  // namespace contend::bench
