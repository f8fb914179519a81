#include "contend/scatter_min_max.cuh"
#include "types.cuh"

namespace contend::python {

cudaError_t keep_extreme(Queue& queue, const Scatter& job, bool greatest) {
  return with_pointers(job, [&](auto* index, auto* source, auto* output) {
    if (greatest) {
      return scatter_max(queue.temp, queue.temp_bytes, index, source, job.index.size, output,
                         job.output.size, queue.stream);
    }
    return scatter_min(queue.temp, queue.temp_bytes, index, source, job.index.size, output,
                       job.output.size, queue.stream);
  });
}

}  // namespace contend::python
