#include "contend/detail/rounding.cuh"
#include "contend/histogram.cuh"
#include "numpy_bins.cuh"
#include "types.cuh"

namespace contend::python {
namespace {

template <class Edge>
__global__ void store_edges(Edges edges, unsigned bins, Edge* output) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= bins) output[i] = static_cast<Edge>(edges[i]);
}

}  // namespace

double unevenness_of(const Binning& binning) { return Edges(binning).unevenness(); }

cudaError_t write_edges(cudaStream_t stream, const Binning& binning, const Array& edges) {
  constexpr int kThreads = 256;
  const auto write = [&](auto* output) {
    return detail::launch(store_edges<std::remove_pointer_t<decltype(output)>>,
                          {detail::ceil_div(edges.size, kThreads), kThreads}, stream,
                          Edges(binning), binning.bins, output);
  };
  if (edges.type == Type::f16) return write(edges.as<__half>());
  return edges.type == Type::f32 ? write(edges.as<float>()) : write(edges.as<double>());
}

cudaError_t count_samples(Queue& queue, const Array& samples, const Array& counts,
                          const Binning& binning, double unevenness) {
  return with_sample_type(samples.type, [&](auto sample) {
    using Sample = decltype(sample);
    return detail::count_bins(queue.temp, queue.temp_bytes, samples.as<const Sample>(),
                              samples.size, NumpyBinRule<Sample>(binning, unevenness),
                              counts.as<std::int64_t>(), counts.size, queue.stream);
  });
}

}  // namespace contend::python
