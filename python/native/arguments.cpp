#include "arguments.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace contend::python {
namespace {

namespace nb = nanobind;
using Code = nb::dlpack::dtype_code;

struct KnownType {
  const char* name;
  Code code;
  int bits;
};

// In the order of `Type`.
constexpr std::array<KnownType, 12> kTypes{{{"uint8", Code::UInt, 8},
                                            {"int8", Code::Int, 8},
                                            {"uint16", Code::UInt, 16},
                                            {"int16", Code::Int, 16},
                                            {"uint32", Code::UInt, 32},
                                            {"int32", Code::Int, 32},
                                            {"uint64", Code::UInt, 64},
                                            {"int64", Code::Int, 64},
                                            {"float16", Code::Float, 16},
                                            {"bfloat16", Code::Bfloat, 16},
                                            {"float32", Code::Float, 32},
                                            {"float64", Code::Float, 64}}};

// Its first byte, and the one after its last. Only for strides that are not negative.
std::pair<std::uintptr_t, std::uintptr_t> extent(const Tensor& tensor) {
  std::int64_t elements = 1;
  for (std::size_t i = 0; i < tensor.ndim(); ++i) {
    elements += (tensor.shape_ptr()[i] - 1) * tensor.stride(i);
  }
  const auto first = reinterpret_cast<std::uintptr_t>(tensor.data());
  return {first, first + elements * tensor.itemsize()};
}

}  // namespace

void Argument::refuse(const std::string& reason) const {
  throw nb::value_error((name_ + (" " + reason)).c_str());
}

std::string Argument::shape() const {
  std::string text;
  for (std::size_t i = 0; i < tensor_.ndim(); ++i) {
    text += (i > 0 ? ", " : "") + std::to_string(tensor_.shape(i));
  }
  return "(" + text + ")";
}

Type Argument::type(std::initializer_list<Type> allowed) const {
  const nb::dlpack::dtype given = tensor_.dtype();
  for (const Type type : allowed) {
    const KnownType& known = kTypes.at(static_cast<std::size_t>(type));
    if (static_cast<Code>(given.code) == known.code && given.bits == known.bits) return type;
  }
  std::string names;
  for (const Type type : allowed) {
    names +=
        (names.empty() ? "" : ", ") + std::string(kTypes.at(static_cast<std::size_t>(type)).name);
  }
  throw nb::type_error((name_ + (allowed.size() > 1 ? " must have one of the types " + names
                                                    : " must have the type " + names))
                           .c_str());
}

Array Argument::rows(std::initializer_list<Type> types) const {
  Array array{tensor_.data(), type(types)};
  if (tensor_.ndim() == 0) refuse("must have at least one dimension");
  const bool empty = tensor_.size() == 0;
  if (!empty && array.data == nullptr) refuse("has no memory of its own. Copy it first.");
  for (std::size_t i = tensor_.ndim() - 1; i > 0; --i) {
    if (!empty && tensor_.shape(i) > 1 && tensor_.stride(i) != array.width) {
      refuse("must be contiguous in all dimensions but the first");
    }
    array.width *= tensor_.shape_ptr()[i];
  }
  array.size = tensor_.shape_ptr()[0];
  array.stride = array.size > 1 && !empty ? tensor_.stride(0) : array.width;
  if (array.stride < 0) refuse("must not have a negative stride");
  if (reinterpret_cast<std::uintptr_t>(array.data) % tensor_.itemsize() != 0) {
    refuse("must be aligned to the size of its elements");
  }
  return array;
}

Array Argument::list(std::initializer_list<Type> types) const {
  if (tensor_.ndim() != 1) refuse("must have one dimension, but its shape is " + shape());
  const Array array = rows(types);
  if (array.stride != 1) refuse("must be contiguous");
  return array;
}

void Argument::require_output(const Array& rows) const {
  if (rows.stride < rows.width) refuse("has rows that overlap each other");
  if (rows.size > kMostRows) refuse("must not be longer than 2^31");
  if (rows.width > 1 << 30) refuse("must not have rows of over 2^30 elements");
}

void Argument::require_rows_like(const Argument& other) const {
  const std::int64_t* own = tensor_.shape_ptr();
  const std::int64_t* others = other.tensor_.shape_ptr();
  if (!std::equal(own + 1, own + tensor_.ndim(), others + 1, others + other.tensor_.ndim())) {
    refuse("has the shape " + shape() + ", and " + other.name_ + " has " + other.shape() +
           ", but only their first dimensions may differ");
  }
}

void Argument::require_apart_from(const Argument& other) const {
  if (tensor_.size() == 0 || other.tensor_.size() == 0) return;
  const auto [begin, end] = extent(tensor_);
  const auto [other_begin, other_end] = extent(other.tensor_);
  if (begin < other_end && other_begin < end) refuse(std::string("overlaps ") + other.name_);
}

int Argument::device_of(std::initializer_list<const Argument*> arguments) {
  const Argument& first = **arguments.begin();
  for (const Argument* argument : arguments) {
    const int kind = argument->tensor_.device_type();
    if (kind != nb::device::cuda::value && kind != nb::device::cuda_managed::value) {
      argument->refuse("must be on a CUDA device");
    }
    if (const int device = argument->tensor_.device_id(); device != first.tensor_.device_id()) {
      argument->refuse("is on device " + std::to_string(device) + ", but " + first.name_ +
                       " is on device " + std::to_string(first.tensor_.device_id()));
    }
  }
  return first.tensor_.device_id();
}

}  // namespace contend::python
