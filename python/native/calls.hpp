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

struct Bound {
  long double value = 0;
  bool is_whole = false;  // given as an integer
};

// The arguments of numpy.linspace, and the sizes of the float types that it computes in and
// returns.
struct Binning {
  unsigned bins = 1;
  Bound lower;
  Bound upper;
  int arithmetic_bits = 64;
  int edge_bits = 64;
};

// See Edges::unevenness().
double unevenness_of(const Binning& binning);
cudaError_t write_edges(cudaStream_t stream, const Binning& binning, const Array& edges);
cudaError_t count_samples(Queue& queue, const Array& samples, const Array& counts,
                          const Binning& binning, double unevenness);

// Of values of two bytes or more.
struct Copy {
  const void* from = nullptr;
  void* to = nullptr;
  std::size_t bytes = 0;
};

enum class Call { index_add, scatter_min, scatter_max };

// An index outside [0, rows) is a failed assertion on the device, which names `call`.
struct IndexCheck {
  Array index;  // empty if none is to be checked
  std::uint64_t rows = 1;
  Call call = Call::index_add;
  // If not null, it gets the indices, with negative ones counted from the end.
  std::uint32_t* from_the_end = nullptr;
};

cudaError_t prepare(cudaStream_t stream, Copy copy, const IndexCheck& check);

struct Scatter {
  Array output;
  Array index;
  Array source;
  Call call = Call::index_add;
  bool raises = false;  // for an index outside the output; otherwise that is ignored
};

// `scale` multiplies the sums of 16-bit floats.
cudaError_t add_values(Queue& queue, const Scatter& job, bool deterministic, float scale);
cudaError_t add_rows(Queue& queue, const Scatter& job, bool deterministic, float scale);
cudaError_t keep_extreme(Queue& queue, const Scatter& job);

}  // namespace contend::python
