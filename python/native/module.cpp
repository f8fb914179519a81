// contend._native: checks the arguments, gets storage from the caller, and queues the kernels.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/variant.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <variant>

#include "arguments.hpp"

namespace contend::python {
namespace {

namespace nb = nanobind;

constexpr std::initializer_list<Type> kIntegers{Type::u8,  Type::i8,  Type::u16, Type::i16,
                                                Type::u32, Type::i32, Type::u64, Type::i64};
constexpr std::initializer_list<Type> kIndices{Type::u32, Type::i32, Type::u64, Type::i64};
constexpr std::initializer_list<Type> kValues{Type::i32,  Type::i64, Type::f16,
                                              Type::bf16, Type::f32, Type::f64};
constexpr std::initializer_list<Type> kSamples{Type::u8,  Type::i8,   Type::u16, Type::i16,
                                               Type::u32, Type::i32,  Type::u64, Type::i64,
                                               Type::f16, Type::bf16, Type::f32, Type::f64};

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  throw std::runtime_error(std::string("CUDA error: ") + cudaGetErrorString(status));
}

// The current device belongs to the thread, and so is the caller's library's too.
class OnDevice {
 public:
  explicit OnDevice(int device) : device_(device) {
    check(cudaGetDevice(&before_));
    if (before_ != device_) check(cudaSetDevice(device_));
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() {
    if (before_ != device_) static_cast<void>(cudaSetDevice(before_));
  }

 private:
  int device_;
  int before_ = 0;
};

// `library` is a contend._arrays.Library. Its memory may be freed as soon as the work is queued,
// since it is reused only by later work on the same stream.
void* allocate(nb::handle library, int device, std::size_t bytes, nb::object& owner) {
  owner = library.attr("allocate")(device, bytes);
  return PyLong_AsVoidPtr(nb::object(owner[1]).ptr());
}

// `fill(stream)` runs before the call.
template <class Work, class Fill>
void run(nb::handle library, int device, Work call, Fill fill) {
  const OnDevice on_device(device);
  Queue queue;
  queue.stream = static_cast<cudaStream_t>(PyLong_AsVoidPtr(library.attr("stream")(device).ptr()));
  check(call(queue));
  char untouched = 0;  // a call that needs no storage asks for one byte
  queue.temp = &untouched;
  nb::object storage;
  if (queue.temp_bytes > 1) queue.temp = allocate(library, device, queue.temp_bytes, storage);
  check(fill(queue.stream));
  check(call(queue));
}

void bincount(nb::handle library, const Tensor& x, const Tensor& counts) {
  const Argument keys_argument("x", x);
  const Argument counts_argument("the result", counts);
  const Array keys = keys_argument.list(kIntegers);
  const Array output = counts_argument.list({Type::i64});
  counts_argument.require_output(output);
  const int device = Argument::device_of({&keys_argument, &counts_argument});
  if (output.size == 0) return;
  run(
      library, device, [&](Queue& queue) { return count_keys(queue, keys, output); },
      [](cudaStream_t) { return cudaSuccess; });
}

using Number = std::variant<std::int64_t, std::uint64_t, double>;

Bound to_bound(Number number) {
  return std::visit(
      [](auto value) {
        return Bound{static_cast<long double>(value), std::is_integral_v<decltype(value)>};
      },
      number);
}

void histogram(nb::handle library, const Tensor& a, const Tensor& counts, const Tensor& edges,
               Number lower, Number upper, int arithmetic_bits) {
  const Argument samples_argument("a", a);
  const Argument counts_argument("the result", counts);
  const Array samples = samples_argument.list(kSamples);
  const Array output = counts_argument.list({Type::i64});
  counts_argument.require_output(output);
  const Array bounds = Argument("the edges", edges).list({Type::f16, Type::f32, Type::f64});
  const Binning binning{static_cast<unsigned>(output.size), to_bound(lower), to_bound(upper),
                        arithmetic_bits, edges.dtype().bits};
  const double unevenness = unevenness_of(binning);
  if (!std::isfinite(unevenness)) {
    const int bits = std::min(binning.edge_bits, arithmetic_bits);
    throw nb::value_error(("Too many bins for the range: float" + std::to_string(bits) +
                           " cannot hold the edges of " + std::to_string(output.size) +
                           " bins as distinct, finite numbers. Use fewer bins or another range" +
                           (bits < 64 ? ", or convert a to a wider type." : "."))
                              .c_str());
  }
  run(
      library, Argument::device_of({&samples_argument, &counts_argument}),
      [&](Queue& queue) { return count_samples(queue, samples, output, binning, unevenness); },
      [&](cudaStream_t stream) { return write_edges(stream, binning, bounds); });
}

// What to do with an index outside the output. The numbers are those of contend._scatter.
enum class Outside { drop, raise, negative_from_the_end };

// A contiguous array of the output's type and shape, to copy into it first.
using Start = std::optional<Tensor>;

// Calls `update(queue, job)`. The names are those of the caller's own arguments.
template <class Update>
void scatter(nb::handle library, Call call, const Argument& output, const Argument& index,
             const Argument& source, const Start& start, Outside outside, Update update) {
  const bool takes_rows = call == Call::index_add;
  Scatter job;
  job.output = takes_rows ? output.rows(kValues) : output.list(kValues);
  job.index = index.list(kIndices);
  job.source = takes_rows ? source.rows({job.output.type}) : source.list({job.output.type});
  if (start) Argument("input", *start).rows(kValues);
  output.require_output(job.output);
  source.require_rows_like(output);
  if (job.index.size != job.source.size) {
    source.refuse("has the length " + std::to_string(job.source.size) + ", but the index has " +
                  std::to_string(job.index.size));
  }
  output.require_apart_from(index);
  output.require_apart_from(source);
  const int device = Argument::device_of({&output, &index, &source});
  if (job.output.size == 0) {
    if (outside == Outside::drop || job.index.size == 0) return;
    throw nb::index_error(
        "An index is out of bounds, since the output is empty. To ignore such "
        "indices, pass mode=\"drop\".");
  }
  const Copy copy = start ? Copy{start->data(), job.output.data, start->nbytes()} : Copy{};
  job.call = call;
  job.raises = outside != Outside::drop;
  IndexCheck indices;
  nb::object storage;
  if (outside == Outside::negative_from_the_end && job.index.size > 0 &&
      (job.index.type == Type::i32 || job.index.type == Type::i64)) {
    const OnDevice on_device(device);
    indices = {job.index, static_cast<std::uint64_t>(job.output.size), call};
    job.raises = false;
    job.index.type = Type::u32;
    job.index.data = allocate(library, device, job.index.size * sizeof(std::uint32_t), storage);
    indices.from_the_end = job.index.as<std::uint32_t>();
  }
  run(
      library, device, [&](Queue& queue) { return update(queue, job); },
      [&](cudaStream_t stream) { return prepare(stream, copy, indices); });
}

void index_add(nb::handle library, const char* output_name, const Tensor& output,
               const char* index_name, const Tensor& index, const char* source_name,
               const Tensor& source, bool deterministic, const Start& start, int outside,
               float scale) {
  scatter(library, Call::index_add, {output_name, output}, {index_name, index},
          {source_name, source}, start, static_cast<Outside>(outside),
          [&](Queue& queue, const Scatter& job) {
            const bool single =
                job.output.width == 1 && job.output.stride == 1 && job.source.stride == 1;
            return (single ? add_values : add_rows)(queue, job, deterministic, scale);
          });
}

void scatter_extreme(nb::handle library, const char* output_name, const Tensor& output,
                     const Tensor& index, const Tensor& source, bool greatest, const Start& start,
                     int outside) {
  scatter(library, greatest ? Call::scatter_max : Call::scatter_min, {output_name, output},
          {"index", index}, {"src", source}, start, static_cast<Outside>(outside), keep_extreme);
}

}  // namespace
}  // namespace contend::python

NB_MODULE(_native, module) {
  using namespace nanobind::literals;
  module.def("bincount", contend::python::bincount);
  module.def("histogram", contend::python::histogram);
  module.def("index_add", contend::python::index_add, "library"_a, "output_name"_a, "output"_a,
             "index_name"_a, "index"_a, "source_name"_a, "source"_a, "deterministic"_a,
             "start"_a.none(), "outside"_a, "scale"_a);
  module.def("scatter_extreme", contend::python::scatter_extreme, "library"_a, "output_name"_a,
             "output"_a, "index"_a, "source"_a, "greatest"_a, "start"_a.none(), "outside"_a);
}
