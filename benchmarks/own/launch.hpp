// Turns a user's call into a launch that can be timed.
#pragma once

#include <functional>

#include "own/input.hpp"

namespace contend::bench {

// Runs the call once, and throws unless all its work is on the stream that is timed.
Launch own_launch(Workload& w, const std::function<void(const GpuInput&)>& call);

}  // namespace contend::bench
