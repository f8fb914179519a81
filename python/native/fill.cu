// Fills new arrays. The array libraries' own calls for this take the host longer.
#include "calls.hpp"
#include "contend/detail/launch.cuh"

namespace contend::python {
namespace {

constexpr int kThreads = 256;
// A launch takes the host less time than cudaMemcpyAsync, which copies large arrays faster.
constexpr std::size_t kMostBytesByKernel = 256 << 10;

detail::Grid grid_for(std::int64_t items) { return {detail::ceil_div(items, kThreads), kThreads}; }

__global__ void copy_words(const std::uint16_t* from, std::uint16_t* to, std::size_t words) {
  const std::size_t i = blockIdx.x * kThreads + threadIdx.x;
  if (i < words) to[i] = from[i];
}

// It rounds the product and the sum apart, as NumPy does.
__global__ void space_evenly(double* edges, std::size_t bins, double lower, double upper) {
  const std::size_t i = blockIdx.x * kThreads + threadIdx.x;
  const double step = (upper - lower) / static_cast<double>(bins);
  if (i < bins) edges[i] = __dadd_rn(__dmul_rn(static_cast<double>(i), step), lower);
  if (i == bins) edges[i] = upper;
}

}  // namespace

cudaError_t copy_values(cudaStream_t stream, const void* from, void* to, std::size_t bytes) {
  if (bytes == 0) return cudaSuccess;
  if (bytes > kMostBytesByKernel) {
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
  }
  const std::size_t words = bytes / sizeof(std::uint16_t);
  return detail::launch(copy_words, grid_for(words), stream,
                        static_cast<const std::uint16_t*>(from), static_cast<std::uint16_t*>(to),
                        words);
}

cudaError_t write_edges(cudaStream_t stream, const Array& edges, double lower, double upper) {
  return detail::launch(space_evenly, grid_for(edges.size), stream, edges.as<double>(),
                        edges.size - 1, lower, upper);
}

}  // namespace contend::python
