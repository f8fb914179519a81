#include "contend/scatter_min_max.cuh"
#include "rows.cuh"

namespace contend::python {

cudaError_t keep_extreme_values(Queue& queue, const Scatter& job) {
  return with_index_and_value_types(job, [&](auto index, auto value) {
    using Value = decltype(value);
    auto keys = value_keys<decltype(index)>(job);
    const auto keep = job.reduction == Reduction::max
                          ? scatter_max<decltype(keys), const Value*, Value>
                          : scatter_min<decltype(keys), const Value*, Value>;
    return keep(queue.temp, queue.temp_bytes, keys, job.source.as<const Value>(), job.index.size,
                job.output.as<Value>(), job.output.size, queue.stream);
  });
}

cudaError_t keep_extreme_rows(Queue& queue, const Scatter& job) {
  return with_value_type(job.output.type, [&](auto value) {
    using Value = decltype(value);
    const auto keep = job.reduction == Reduction::max ? scatter_max_rows<RowKeys, Value>
                                                      : scatter_min_rows<RowKeys, Value>;
    return keep(queue.temp, queue.temp_bytes, row_keys(job), job.source.as<const Value>(),
                job.index.size, job.output.as<Value>(), job.output.size, layout_of(job),
                queue.stream);
  });
}

}  // namespace contend::python
