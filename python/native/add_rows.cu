#include "contend/scatter_rows.cuh"
#include "types.cuh"

namespace contend::python {

cudaError_t add_rows(Queue& queue, const Scatter& job, bool deterministic) {
  const row_layout layout{job.output.width, job.source.stride, job.output.stride};
  return with_pointers(job, [&](auto* index, auto* source, auto* output) {
    if (deterministic) {
      return scatter_add_rows<summation::deterministic>(queue.temp, queue.temp_bytes, index, source,
                                                        job.index.size, output, job.output.size,
                                                        layout, queue.stream);
    }
    return scatter_add_rows(queue.temp, queue.temp_bytes, index, source, job.index.size, output,
                            job.output.size, layout, queue.stream);
  });
}

}  // namespace contend::python
