#pragma once

#include <functional>

#include "harness/workload.hpp"

namespace contend::bench {

// Captures `run` in a CUDA graph, without running it, and reads the shape of its largest kernel.
// That gives the real grid and block even of a library's launch.
Shape captured_shape(const std::function<void()>& run);

}  // namespace contend::bench
