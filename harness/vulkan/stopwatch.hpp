#pragma once

#include <memory>

#include "harness/stopwatch.hpp"

namespace contend::bench::vulkan {

// For the session's device. `seed` chooses the placements.
std::unique_ptr<Stopwatch> make_stopwatch(unsigned seed);

}  // namespace contend::bench::vulkan
