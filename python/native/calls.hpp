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
// Gives each sample its bin in 32 bits, or the number of bins if it has none.
cudaError_t write_bins(Queue& queue, const Array& samples, const Array& bins,
                       const Binning& binning, double unevenness);

// Fills `to` with copies of `from`. Values have two bytes or more.
struct Copy {
  const void* from = nullptr;
  std::size_t from_bytes = 0;
  void* to = nullptr;
  std::size_t to_bytes = 0;
};

cudaError_t copy_start(cudaStream_t stream, const Copy& copy);

// The one that a failed assertion names.
enum class Call : std::uint8_t { index_add, index_reduce, scatter_min, scatter_max };

// The numbers of these two are those of contend._scatter.
enum class Reduction { sum, mean, min, max };
enum class Outside { drop, raise, negative_from_the_end };  // what an index out of bounds does

struct Scatter {
  Call call = Call::index_add;
  Reduction reduction = Reduction::sum;
  Outside outside = Outside::drop;
  bool deterministic = false;
  bool includes_self = true;
  long double alpha = 1;  // which holds any 64-bit integer
  Array output;
  Array index;
  Array source;
  Array source_index;  // these two have no data if they are not given
  Array weights;
};

// Values are rows of one element with no gaps. Only add_values and gather_and_add_rows apply alpha.
cudaError_t add_values(Queue& queue, const Scatter& job);
cudaError_t add_rows(Queue& queue, const Scatter& job);
cudaError_t gather_and_add_rows(Queue& queue, const Scatter& job);
cudaError_t average_rows(Queue& queue, const Scatter& job);
cudaError_t keep_extreme_values(Queue& queue, const Scatter& job);
cudaError_t keep_extreme_rows(Queue& queue, const Scatter& job);

// Sets each row that an index names to what any value replaces in a minimum or a maximum.
// `is_named` is storage for a flag per row of the output.
cudaError_t forget_named_rows(cudaStream_t stream, const Scatter& job, bool* is_named);

}  // namespace contend::python
