// What the calls on rows share.
#pragma once

#include "contend/scatter_rows.cuh"
#include "index_rule.cuh"
#include "types.cuh"

namespace contend::python {

inline row_layout layout_of(const Scatter& job) {
  return {job.output.width, job.source.stride, job.output.stride};
}

// `values` is what scatter_add_rows takes.
template <class Value, class Values>
cudaError_t add_rows_from(Values values, Queue& queue, const Scatter& job) {
  const auto add = job.deterministic
                       ? scatter_add_rows<summation::deterministic, RowKeys, Values, Value>
                       : scatter_add_rows<summation::any_order, RowKeys, Values, Value>;
  return add(queue.temp, queue.temp_bytes, row_keys(job), values, job.index.size,
             job.output.as<Value>(), job.output.size, layout_of(job), queue.stream);
}

}  // namespace contend::python
