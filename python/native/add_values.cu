#include "contend/scatter.cuh"
#include "types.cuh"

namespace contend::python {

cudaError_t add_values(Queue& queue, const Scatter& job, bool deterministic) {
  return with_pointers(job, [&](auto* index, auto* source, auto* output) {
    if (deterministic) {
      return scatter_add<summation::deterministic>(queue.temp, queue.temp_bytes, index, source,
                                                   job.index.size, output, job.output.size,
                                                   queue.stream);
    }
    return scatter_add(queue.temp, queue.temp_bytes, index, source, job.index.size, output,
                       job.output.size, queue.stream);
  });
}

}  // namespace contend::python
