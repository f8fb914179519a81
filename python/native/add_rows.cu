#include "contend/scatter_rows.cuh"
#include "index_rule.cuh"
#include "types.cuh"

namespace contend::python {

cudaError_t add_rows(Queue& queue, const Scatter& job, bool deterministic, float scale) {
  const row_layout layout{job.output.width, job.source.stride, job.output.stride};
  return with_pointers(job, [&](auto* index, auto* source, auto* output) {
    if (deterministic) {
      return detail::add_rows<summation::deterministic>(
          queue.temp, queue.temp_bytes, index, source, job.index.size, output, job.output.size,
          layout, IndexRule(job), scale, queue.stream);
    }
    return detail::add_rows<summation::any_order>(queue.temp, queue.temp_bytes, index, source,
                                                  job.index.size, output, job.output.size, layout,
                                                  IndexRule(job), scale, queue.stream);
  });
}

}  // namespace contend::python
