// A histogram of your own, measured beside CUB's and Contend's:
//   ./run_all.sh --with examples/my_histogram.cu
#include "own/histogram.cuh"

// Each block counts in shared memory if the bins fit there, and else in global memory.
__global__ void count_keys(const unsigned* keys, long n, unsigned* counts, int shared_bins) {
  extern __shared__ unsigned copy[];
  for (int bin = threadIdx.x; bin < shared_bins; bin += blockDim.x) copy[bin] = 0;
  __syncthreads();
  const long threads = long{gridDim.x} * blockDim.x;
  for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
    if (shared_bins > 0) {
      atomicAdd(&copy[keys[i]], 1U);
    } else {
      atomicAdd(&counts[keys[i]], 1U);
    }
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < shared_bins; bin += blockDim.x) {
    atomicAdd(&counts[bin], copy[bin]);
  }
}

const auto added = contend::bench::add_histogram("my_histogram", [](const auto& in) {
  const int shared_bins = in.bins <= 12288 ? static_cast<int>(in.bins) : 0;
  cudaMemsetAsync(in.counts, 0, in.bins * sizeof(unsigned), in.stream);
  count_keys<<<2 * in.sm_count, 1024, shared_bins * sizeof(unsigned), in.stream>>>(
      in.keys, in.n, in.counts, shared_bins);
});
