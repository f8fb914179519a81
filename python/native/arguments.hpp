// Checks a caller's DLPack arrays. Each error names the argument.
#pragma once

#include <nanobind/ndarray.h>

#include <initializer_list>
#include <string>

#include "calls.hpp"

namespace contend::python {

using Tensor = nanobind::ndarray<>;

constexpr std::int64_t kMostRows = std::int64_t{1} << 31;

class Argument {
 public:
  Argument(const char* name, const Tensor& tensor) : name_(name), tensor_(tensor) {}

  // Its first dimension numbers the rows, and the others must lie together as one row.
  Array rows(std::initializer_list<Type> types) const;
  // One dimension with no gaps.
  Array list(std::initializer_list<Type> types) const;

  // For an output. Its rows must lie apart, and be no more than the library takes.
  void require_output(const Array& rows) const;
  void require_rows_like(const Argument& other) const;
  void require_apart_from(const Argument& other) const;
  // Returns the number of the CUDA device that holds them all.
  static int device_of(std::initializer_list<const Argument*> arguments);

  [[noreturn]] void refuse(const std::string& reason) const;

 private:
  Type type(std::initializer_list<Type> allowed) const;
  std::string shape() const;

  const char* name_;
  const Tensor& tensor_;
};

}  // namespace contend::python
