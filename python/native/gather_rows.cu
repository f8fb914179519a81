#include "factors.cuh"
#include "rows.cuh"

namespace contend::python {

cudaError_t gather_and_add_rows(Queue& queue, const Scatter& job) {
  return with_value_type(job.output.type, [&](auto value) {
    using Value = decltype(value);
    const auto rows = gathered(job.source.as<const Value>(), job.source.size, row_keys(job, true));
    if (job.weights.data == nullptr && job.alpha == 1)
      return add_rows_from<Value>(rows, queue, job);
    const auto weights = computed<Product<Value>>(RowWeight<Value>(job));
    return add_rows_from<Value>(weighted(rows, weights), queue, job);
  });
}

}  // namespace contend::python
