#include "contend/scatter_min_max.cuh"
#include "index_rule.cuh"
#include "types.cuh"

namespace contend::python {

cudaError_t keep_extreme(Queue& queue, const Scatter& job) {
  using detail::min_max::Keep;
  using detail::min_max::scatter;
  return with_pointers(job, [&](auto* index, auto* source, auto* output) {
    if (job.call == Call::scatter_max) {
      return scatter<Keep::max>(queue.temp, queue.temp_bytes, index, source, job.index.size, output,
                                job.output.size, IndexRule(job), queue.stream);
    }
    return scatter<Keep::min>(queue.temp, queue.temp_bytes, index, source, job.index.size, output,
                              job.output.size, IndexRule(job), queue.stream);
  });
}

}  // namespace contend::python
