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

// `kPlace(queue, samples, output, binning, unevenness)` fills the result, whose type is `kType`.
template <auto kPlace, Type kType>
void bin_samples(nb::handle library, const Tensor& a, const Tensor& result, const Tensor& edges,
                 Number lower, Number upper, int arithmetic_bits) {
  const Argument samples_argument("a", a);
  const Argument result_argument("the result", result);
  const Array samples = samples_argument.list(kSamples);
  const Array output = result_argument.list({kType});
  const Array bounds = Argument("the edges", edges).list({Type::f16, Type::f32, Type::f64});
  const Binning binning{static_cast<unsigned>(bounds.size - 1), to_bound(lower), to_bound(upper),
                        arithmetic_bits, edges.dtype().bits};
  const double unevenness = unevenness_of(binning);
  if (!std::isfinite(unevenness)) {
    const int bits = std::min(binning.edge_bits, arithmetic_bits);
    throw nb::value_error(("Too many bins for the range: float" + std::to_string(bits) +
                           " cannot hold the edges of " + std::to_string(binning.bins) +
                           " bins as distinct, finite numbers. Use fewer bins or another range" +
                           (bits < 64 ? ", or convert a to a wider type." : "."))
                              .c_str());
  }
  run(
      library, Argument::device_of({&samples_argument, &result_argument}),
      [&](Queue& queue) { return kPlace(queue, samples, output, binning, unevenness); },
      [&](cudaStream_t stream) { return write_edges(stream, binning, bounds); });
}

using Optional = std::optional<Tensor>;

// The arrays of a scatter, with the names of the caller's own arguments.
struct Arrays {
  Argument output;
  Argument index;
  Argument source;
  const Optional& start;  // to copy into the output first: all its rows, or one for all
  const Optional& source_index;
  const Optional& weights;
};

void require_item_per_index(const Argument& argument, const Array& array, const Scatter& job) {
  if (array.size == job.index.size) return;
  argument.refuse("has the length " + std::to_string(array.size) + ", but the index has " +
                  std::to_string(job.index.size));
}

// For source_index and weights.
Array list_beside_index(const Argument& argument, std::initializer_list<Type> types,
                        const Arrays& arrays, const Scatter& job) {
  const Array list = argument.list(types);
  require_item_per_index(argument, list, job);
  arrays.output.require_apart_from(argument);
  return list;
}

// Checks the arrays and puts them in `job`. Returns their device.
int take_arrays(const Arrays& arrays, Scatter& job) {
  const auto& [output, index, source, start, source_index, weights] = arrays;
  const bool takes_rows = job.call == Call::index_add || job.call == Call::index_reduce;
  job.output = takes_rows ? output.rows(kValues) : output.list(kValues);
  const Type type = job.output.type;
  job.index = index.list(kIndices);
  job.source = takes_rows ? source.rows({type}) : source.list({type});
  if (start) Argument("input", *start).rows(kValues);
  output.require_output(job.output);
  source.require_rows_like(output);
  if (source_index) {
    job.source_index = list_beside_index({"source_index", *source_index}, kIndices, arrays, job);
  } else {
    require_item_per_index(source, job.source, job);
  }
  if (weights) {
    const Argument argument("weights", *weights);
    job.weights = type == Type::f16 || type == Type::bf16
                      ? list_beside_index(argument, {type, Type::f32}, arrays, job)
                      : list_beside_index(argument, {type}, arrays, job);
  }
  output.require_apart_from(index);
  output.require_apart_from(source);
  const Argument gather = source_index ? Argument("source_index", *source_index) : index;
  const Argument factors = weights ? Argument("weights", *weights) : index;
  return Argument::device_of({&output, &index, &source, &gather, &factors});
}

using Update = cudaError_t (*)(Queue&, const Scatter&);

Update update_for(const Scatter& job) {
  const bool single = job.output.width == 1 && job.output.stride == 1 && job.source.stride == 1;
  if (job.reduction == Reduction::mean) return average_rows;
  if (job.reduction != Reduction::sum) return single ? keep_extreme_values : keep_extreme_rows;
  if (job.source_index.data != nullptr || job.weights.data != nullptr) return gather_and_add_rows;
  if (single) return add_values;
  return job.alpha == 1 ? add_rows : gather_and_add_rows;
}

void scatter(nb::handle library, const Arrays& arrays, Scatter job) {
  const int device = take_arrays(arrays, job);
  if (job.index.size > 0 && (job.output.size == 0 || job.source.size == 0)) {
    if (job.outside != Outside::drop) {
      throw nb::index_error(
          ((job.output.size == 0 ? "An index is out of bounds, since the output is empty."
                                 : "A source_index is out of bounds, since source is empty.") +
           std::string(" To ignore such indices, pass mode=\"drop\"."))
              .c_str());
    }
    job.index.size = 0;
  }
  if (job.output.size == 0) return;
  const Update update = update_for(job);
  if (update == gather_and_add_rows && job.source.size > kMostRows)
    arrays.source.refuse("must not be longer than 2^31 with source_index, weights or alpha");
  Copy copy;
  if (const Optional& start = arrays.start) {
    copy = {start->data(), start->nbytes(), job.output.data,
            job.output.size * job.output.width * start->itemsize()};
  }
  nb::object flags;
  run(
      library, device, [&](Queue& queue) { return update(queue, job); },
      [&](cudaStream_t stream) {
        check(copy_start(stream, copy));
        if (job.includes_self || job.reduction == Reduction::mean) return cudaSuccess;
        void* is_named = allocate(library, device, job.output.size, flags);
        return forget_named_rows(stream, job, static_cast<bool*>(is_named));
      });
}

void index_add(nb::handle library, const char* output_name, const Tensor& output,
               const char* index_name, const Tensor& index, const char* source_name,
               const Tensor& source, bool deterministic, const Optional& start, int outside,
               Number alpha, const Optional& source_index, const Optional& weights) {
  scatter(library,
          {{output_name, output},
           {index_name, index},
           {source_name, source},
           start,
           source_index,
           weights},
          {Call::index_add, Reduction::sum, static_cast<Outside>(outside), deterministic, true,
           to_bound(alpha).value});
}

void index_reduce(nb::handle library, const char* output_name, const Tensor& output,
                  const Tensor& index, const Tensor& source, int reduction, bool include_self,
                  bool deterministic, const Optional& start, int outside) {
  scatter(library, {{output_name, output}, {"index", index}, {"source", source}, start, {}, {}},
          {Call::index_reduce, static_cast<Reduction>(reduction), static_cast<Outside>(outside),
           deterministic, include_self});
}

void scatter_extreme(nb::handle library, const char* output_name, const Tensor& output,
                     const Tensor& index, const Tensor& source, bool greatest,
                     const Optional& start, int outside) {
  scatter(library, {{output_name, output}, {"index", index}, {"src", source}, start, {}, {}},
          {greatest ? Call::scatter_max : Call::scatter_min,
           greatest ? Reduction::max : Reduction::min, static_cast<Outside>(outside)});
}

}  // namespace
}  // namespace contend::python

NB_MODULE(_native, module) {
  using namespace contend::python;
  using namespace nanobind::literals;
  module.def("bincount", bincount);
  module.def("histogram", bin_samples<count_samples, Type::i64>);
  module.def("find_bins", bin_samples<write_bins, Type::i32>);
  module.def("index_add", index_add, "library"_a, "output_name"_a, "output"_a, "index_name"_a,
             "index"_a, "source_name"_a, "source"_a, "deterministic"_a, "start"_a.none(),
             "outside"_a, "alpha"_a, "source_index"_a.none(), "weights"_a.none());
  module.def("index_reduce", index_reduce, "library"_a, "output_name"_a, "output"_a, "index"_a,
             "source"_a, "reduction"_a, "include_self"_a, "deterministic"_a, "start"_a.none(),
             "outside"_a);
  module.def("scatter_extreme", scatter_extreme, "library"_a, "output_name"_a, "output"_a,
             "index"_a, "source"_a, "greatest"_a, "start"_a.none(), "outside"_a);
}
