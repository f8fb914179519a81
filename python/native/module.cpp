// contend._native: checks the arguments, gets storage from the caller, and queues the kernels.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>

#include <cmath>
#include <optional>
#include <stdexcept>

#include "arguments.hpp"

namespace contend::python {
namespace {

namespace nb = nanobind;

constexpr std::initializer_list<Type> kIntegers{Type::u8,  Type::i8,  Type::u16, Type::i16,
                                                Type::u32, Type::i32, Type::u64, Type::i64};
constexpr std::initializer_list<Type> kIndices{Type::u32, Type::i32, Type::u64, Type::i64};
constexpr std::initializer_list<Type> kValues{Type::i32,  Type::i64, Type::f16,
                                              Type::bf16, Type::f32, Type::f64};
constexpr std::initializer_list<Type> kSamples{Type::u8,  Type::i8,  Type::u16, Type::i16,
                                               Type::i32, Type::i64, Type::f16, Type::bf16,
                                               Type::f32, Type::f64};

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
// since it is reused only by later work on the same stream. `fill(stream)` runs before the call.
template <class Call, class Fill>
void run(nb::handle library, int device, Call call, Fill fill) {
  const OnDevice on_device(device);
  Queue queue;
  queue.stream = static_cast<cudaStream_t>(PyLong_AsVoidPtr(library.attr("stream")(device).ptr()));
  check(call(queue));
  char untouched = 0;  // a call that needs no storage asks for one byte
  queue.temp = &untouched;
  nb::object storage;
  if (queue.temp_bytes > 1) {
    storage = library.attr("allocate")(device, queue.temp_bytes);
    queue.temp = PyLong_AsVoidPtr(nb::object(storage[1]).ptr());
  }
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

void histogram(nb::handle library, const Tensor& a, const Tensor& counts, const Tensor& edges,
               double lower, double upper) {
  const Argument samples_argument("a", a);
  const Argument counts_argument("the result", counts);
  const Array samples = samples_argument.list(kSamples);
  const Array output = counts_argument.list({Type::i64});
  counts_argument.require_output(output);
  const Array bounds = Argument("the edges", edges).list({Type::f64});
  if (!std::isfinite(lower) || !std::isfinite(upper) || lower >= upper) {
    throw nb::value_error("range must be finite, and ascend");
  }
  run(
      library, Argument::device_of({&samples_argument, &counts_argument}),
      [&](Queue& queue) { return count_samples(queue, samples, output, lower, upper); },
      [&](cudaStream_t stream) { return write_edges(stream, bounds, lower, upper); });
}

// A contiguous array of the output's type and shape, to copy into it first.
using Start = std::optional<Tensor>;

// Calls `call(queue, job)`. The names are those of the caller's own arguments.
template <class Call>
void scatter(nb::handle library, const Argument& output, const Argument& index,
             const Argument& source, const Start& start, bool takes_rows, Call call) {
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
  if (job.output.size == 0) return;
  run(
      library, device, [&](Queue& queue) { return call(queue, job); },
      [&](cudaStream_t stream) {
        return start ? copy_values(stream, start->data(), job.output.data, start->nbytes())
                     : cudaSuccess;
      });
}

void index_add(nb::handle library, const char* output_name, const Tensor& output,
               const char* index_name, const Tensor& index, const char* source_name,
               const Tensor& source, bool deterministic, const Start& start) {
  scatter(library, {output_name, output}, {index_name, index}, {source_name, source}, start, true,
          [&](Queue& queue, const Scatter& job) {
            const bool single =
                job.output.width == 1 && job.output.stride == 1 && job.source.stride == 1;
            return (single ? add_values : add_rows)(queue, job, deterministic);
          });
}

void scatter_extreme(nb::handle library, const char* output_name, const Tensor& output,
                     const Tensor& index, const Tensor& source, bool greatest, const Start& start) {
  scatter(library, {output_name, output}, {"index", index}, {"src", source}, start, false,
          [&](Queue& queue, const Scatter& job) { return keep_extreme(queue, job, greatest); });
}

}  // namespace
}  // namespace contend::python

NB_MODULE(_native, module) {
  using namespace nanobind::literals;
  module.def("bincount", contend::python::bincount);
  module.def("histogram", contend::python::histogram);
  module.def("index_add", contend::python::index_add, "library"_a, "output_name"_a, "output"_a,
             "index_name"_a, "index"_a, "source_name"_a, "source"_a, "deterministic"_a,
             "start"_a.none());
  module.def("scatter_extreme", contend::python::scatter_extreme, "library"_a, "output_name"_a,
             "output"_a, "index"_a, "source"_a, "greatest"_a, "start"_a.none());
}
