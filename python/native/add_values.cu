#include "contend/scatter.cuh"
#include "factors.cuh"
#include "index_rule.cuh"
#include "types.cuh"

namespace contend::python {

cudaError_t add_values(Queue& queue, const Scatter& job) {
  return with_index_and_value_types(job, [&](auto index, auto value) {
    using Value = decltype(value);
    const auto keys = value_keys<decltype(index)>(job);
    const auto values =
        mapped<Product<Value>>(job.source.as<const Value>(), TimesAlpha<Value>(job));
    if (job.deterministic) {
      return scatter_add<summation::deterministic>(queue.temp, queue.temp_bytes, keys, values,
                                                   job.index.size, job.output.as<Value>(),
                                                   job.output.size, queue.stream);
    }
    return scatter_add(queue.temp, queue.temp_bytes, keys, values, job.index.size,
                       job.output.as<Value>(), job.output.size, queue.stream);
  });
}

}  // namespace contend::python
