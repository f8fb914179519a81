#include "harness/cuda/launch_shape.hpp"

#include <cstring>
#include <memory>
#include <vector>

#include "harness/cuda/gpu.hpp"

namespace contend::bench {
namespace {

// CUB's and the library's first kernels only prepare memory, and may well be the largest.
bool only_prepares(const void* kernel) {
  const char* name = kernel_name(kernel);
  return std::strstr(name, "InitKernel") != nullptr || std::strstr(name, "clear_kernel") != nullptr;
}

std::int64_t volume(dim3 extent) { return std::int64_t{extent.x} * extent.y * extent.z; }

}  // namespace

Graph capture(const std::function<void()>& run) {
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeThreadLocal));
  try {
    run();
  } catch (...) {
    if (cudaStreamEndCapture(stream(), &graph) == cudaSuccess) check(cudaGraphDestroy(graph));
    throw;
  }
  check(cudaStreamEndCapture(stream(), &graph));
  return {graph, cudaGraphDestroy};
}

Shape captured_shape(const std::function<void()>& run) {
  const Graph graph = capture(run);
  std::size_t count = 0;
  check(cudaGraphGetNodes(graph.get(), nullptr, &count));
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) check(cudaGraphGetNodes(graph.get(), nodes.data(), &count));

  Shape largest;
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type{};
    check(cudaGraphNodeGetType(node, &type));
    if (type != cudaGraphNodeTypeKernel) continue;
    cudaKernelNodeParams kernel{};
    check(cudaGraphKernelNodeGetParams(node, &kernel));
    if (only_prepares(kernel.func)) continue;
    const Shape shape{volume(kernel.gridDim), volume(kernel.blockDim)};
    if (shape.grid * shape.block >= largest.grid * largest.block) largest = shape;
  }
  return largest;
}

}  // namespace contend::bench
