#include "contend/histogram.cuh"
#include "grid.cuh"
#include "numpy_bins.cuh"
#include "types.cuh"

namespace contend::python {
namespace {

template <class Edge>
__global__ void store_edges(Edges edges, unsigned bins, Edge* output) {
  const std::int64_t i = own_item();
  if (i <= bins) output[i] = static_cast<Edge>(edges[static_cast<unsigned>(i)]);
}

constexpr int kSamplesPerThread = 4;

template <class Sample>
__global__ void store_bins(const Sample* __restrict__ samples, std::int64_t n,
                           NumpyBinRule<Sample> bin_of, unsigned* __restrict__ bins) {
  const std::int64_t first = blockIdx.x * std::int64_t{kThreads * kSamplesPerThread} + threadIdx.x;
  Sample loaded[kSamplesPerThread];
#pragma unroll
  for (int k = 0; k < kSamplesPerThread; ++k) loaded[k] = samples[min(first + k * kThreads, n - 1)];
#pragma unroll
  for (int k = 0; k < kSamplesPerThread; ++k) {
    if (first + k * kThreads < n) bins[first + k * kThreads] = bin_of(loaded[k]);
  }
}

}  // namespace

double unevenness_of(const Binning& binning) { return Edges(binning).unevenness(); }

cudaError_t write_edges(cudaStream_t stream, const Binning& binning, const Array& edges) {
  const auto write = [&](auto* output) {
    store_edges<<<blocks_for(edges.size), kThreads, 0, stream>>>(Edges(binning), binning.bins,
                                                                 output);
    return cudaGetLastError();
  };
  if (edges.type == Type::f16) return write(edges.as<__half>());
  return edges.type == Type::f32 ? write(edges.as<float>()) : write(edges.as<double>());
}

cudaError_t count_samples(Queue& queue, const Array& samples, const Array& counts,
                          const Binning& binning, double unevenness) {
  return with_sample_type(samples.type, [&](auto sample) {
    using Sample = decltype(sample);
    const NumpyBinRule<Sample> bin_of(binning, unevenness);
    return histogram(queue.temp, queue.temp_bytes,
                     mapped<unsigned>(samples.as<const Sample>(), bin_of), samples.size,
                     counts.as<std::int64_t>(), counts.size, queue.stream);
  });
}

cudaError_t write_bins(Queue& queue, const Array& samples, const Array& bins,
                       const Binning& binning, double unevenness) {
  if (queue.temp == nullptr || samples.size == 0) return cudaSuccess;
  const unsigned blocks = blocks_for((samples.size + kSamplesPerThread - 1) / kSamplesPerThread);
  return with_sample_type(samples.type, [&](auto sample) {
    using Sample = decltype(sample);
    store_bins<<<blocks, kThreads, 0, queue.stream>>>(samples.as<const Sample>(), samples.size,
                                                      NumpyBinRule<Sample>(binning, unevenness),
                                                      bins.as<unsigned>());
    return cudaGetLastError();
  });
}

}  // namespace contend::python
