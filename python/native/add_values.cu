#include "contend/scatter.cuh"
#include "index_rule.cuh"
#include "types.cuh"

namespace contend::python {

cudaError_t add_values(Queue& queue, const Scatter& job, bool deterministic, float scale) {
  return with_pointers(job, [&](auto* index, auto* source, auto* output) {
    if (deterministic) {
      return detail::add_values<summation::deterministic>(
          queue.temp, queue.temp_bytes, index, source, job.index.size, output, job.output.size,
          IndexRule(job), scale, queue.stream);
    }
    return detail::add_values<summation::any_order>(queue.temp, queue.temp_bytes, index, source,
                                                    job.index.size, output, job.output.size,
                                                    IndexRule(job), scale, queue.stream);
  });
}

}  // namespace contend::python
