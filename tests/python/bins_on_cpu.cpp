// Runs the package's rule for bins on the CPU, for rule_on_cpu.py.
#include "numpy_bins.cuh"
#include "types.cuh"

using namespace contend::python;

// `bounds` are the lower and the upper one, and then 1 or 0 for whether each is whole. Returns
// false if the module would refuse these bins.
extern "C" bool count_on_cpu(int type, const void* samples, std::int64_t n, unsigned bins,
                             const long double* bounds, int arithmetic_bits, int edge_bits,
                             std::int64_t* counts, double* edges) {
  const Binning binning{
      bins, {bounds[0], bounds[2] != 0}, {bounds[1], bounds[3] != 0}, arithmetic_bits, edge_bits};
  const Edges spaced(binning);
  const double unevenness = spaced.unevenness();
  if (!std::isfinite(unevenness)) return false;
  for (unsigned i = 0; i <= bins; ++i) edges[i] = spaced[i];
  return cudaSuccess == with_sample_type(static_cast<Type>(type), [&](auto sample) {
           using Sample = decltype(sample);
           const NumpyBinRule<Sample> bin_of(binning, unevenness);
           for (std::int64_t i = 0; i < n; ++i)
             ++counts[bin_of(static_cast<const Sample*>(samples)[i])];
           return cudaSuccess;
         });
}
