#include "contend/histogram.cuh"
#include "types.cuh"

namespace contend::python {
namespace {

// The library's bins leave out their upper bound.
template <class Sample>
struct ClosedBinRule {
  detail::ExactBinRule<Sample> open;
  unsigned bins;
  double upper;

  __device__ unsigned operator()(Sample sample) const {
    const unsigned bin = open(sample);
    return bin == bins && static_cast<double>(sample) == upper ? bins - 1 : bin;
  }
};

}  // namespace

cudaError_t count_samples(Queue& queue, const Array& samples, const Array& counts, double lower,
                          double upper) {
  const auto count = [&](auto sample) {
    using Sample = decltype(sample);
    const auto bins = static_cast<unsigned>(counts.size);
    return detail::count_bins(queue.temp, queue.temp_bytes, samples.as<const Sample>(),
                              samples.size,
                              ClosedBinRule<Sample>{{bins, lower, upper}, bins, upper},
                              counts.as<std::int64_t>(), counts.size, queue.stream);
  };
  return samples.type <= Type::i16 ? with_narrow_type(samples.type, count)
                                   : with_value_type(samples.type, count);
}

}  // namespace contend::python
