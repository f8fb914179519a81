#include "contend/histogram.cuh"
#include "types.cuh"

namespace contend::python {

cudaError_t count_keys(Queue& queue, const Array& keys, const Array& counts) {
  const auto count = [&](auto key) {
    return histogram(queue.temp, queue.temp_bytes, keys.as<const decltype(key)>(), keys.size,
                     counts.as<std::int64_t>(), counts.size, queue.stream);
  };
  return keys.type <= Type::i16 ? with_narrow_type(keys.type, count)
                                : with_index_type(keys.type, count);
}

}  // namespace contend::python
