// Sums and means of plain rows, which share most of their kernels.
#include "rows.cuh"

namespace contend::python {

cudaError_t add_rows(Queue& queue, const Scatter& job) {
  return with_value_type(job.output.type, [&](auto value) {
    using Value = decltype(value);
    return add_rows_from<Value>(job.source.as<const Value>(), queue, job);
  });
}

cudaError_t average_rows(Queue& queue, const Scatter& job) {
  return with_value_type(job.output.type, [&](auto value) {
    using Value = decltype(value);
    const auto average = job.deterministic
                             ? scatter_mean_rows<summation::deterministic, RowKeys, Value>
                             : scatter_mean_rows<summation::any_order, RowKeys, Value>;
    return average(queue.temp, queue.temp_bytes, row_keys(job), job.source.as<const Value>(),
                   job.index.size, job.output.as<Value>(), job.output.size, layout_of(job),
                   job.includes_self ? old_row::included : old_row::excluded, queue.stream);
  });
}

}  // namespace contend::python
