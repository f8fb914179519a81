// Work in as many submissions as the device's speed calls for. Only the back end's own files
// include this.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/pace.hpp"

namespace contend::bench::vulkan {

// Everything that the time of a command depends on, such as its shader and arguments.
using Job = std::vector<std::int64_t>;

// The same one for the same job, until forget_paces().
Pace& pace_of(const Job& job, std::int64_t size, std::int64_t granule, std::int64_t piece_items);
// Call it when the arrays get other contents.
void forget_paces();

// Work that is known to be short is only recorded. Any other runs now, a submission per piece.
void run_paced(Pace& pace, const QueuePiece& record);

}  // namespace contend::bench::vulkan
