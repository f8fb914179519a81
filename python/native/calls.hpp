// The library's calls, on arrays whose types are known only at run time.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace contend::python {

enum class Type { u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64 };

// `size` rows of `width` neighbouring elements, which start `stride` elements apart.
struct Array {
  void* data = nullptr;
  Type type = Type::u8;
  std::int64_t size = 0;
  std::int64_t width = 1;
  std::int64_t stride = 1;

  template <class T>
  T* as() const {
    return static_cast<T*>(data);
  }
};

// With `temp` null, a call only sets `temp_bytes`.
struct Queue {
  void* temp = nullptr;
  std::size_t temp_bytes = 0;
  cudaStream_t stream = nullptr;
};

// Counts are i64.
cudaError_t count_keys(Queue& queue, const Array& keys, const Array& counts);
// As in NumPy, the last bin also holds `upper`.
cudaError_t count_samples(Queue& queue, const Array& samples, const Array& counts, double lower,
                          double upper);

// The f64 values of numpy.linspace. There must be at least two.
cudaError_t write_edges(cudaStream_t stream, const Array& edges, double lower, double upper);
// For values of two bytes or more.
cudaError_t copy_values(cudaStream_t stream, const void* from, void* to, std::size_t bytes);

struct Scatter {
  Array output;
  Array index;
  Array source;
};

cudaError_t add_values(Queue& queue, const Scatter& job, bool deterministic);
cudaError_t add_rows(Queue& queue, const Scatter& job, bool deterministic);
cudaError_t keep_extreme(Queue& queue, const Scatter& job, bool greatest);

}  // namespace contend::python
