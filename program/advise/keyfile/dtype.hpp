// The element type of a binary file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace contend::bench::keyfile {

struct Dtype {
  char kind;  // NumPy's letter: u, i, f or b
  int size;   // in bytes
  bool big_endian;

  bool operator==(const Dtype&) const = default;
  // "uint32", "big-endian int16"
  [[nodiscard]] std::string name() const;
};

// NumPy's code, such as "<u4". Nothing for a type that cannot hold keys.
std::optional<Dtype> dtype_of_code(std::string_view code);
// The value of --dtype. Throws BadKeys.
Dtype dtype_of_flag(const std::string& flag);

}  // namespace contend::bench::keyfile
