#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <memory>

#include "harness/workload.hpp"

namespace contend::bench {

using Graph = std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)>;

// What `run` queues on stream(), without running it.
Graph capture(const std::function<void()>& run);

// The shape of the largest working kernel that `run` queues. Reading it from a graph
// gives the real grid and block even of a library's launch.
Shape captured_shape(const std::function<void()>& run);

}  // namespace contend::bench
