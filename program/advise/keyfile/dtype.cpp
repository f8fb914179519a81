#include "program/advise/keyfile/dtype.hpp"

#include <algorithm>
#include <array>

#include "program/advise/keyfile/refuse.hpp"
#include "program/text/encoding.hpp"

namespace contend::bench::keyfile {
namespace {

struct Spellings {
  std::string_view code, in_bits, name;
};

constexpr std::array<Spellings, 12> kTypes{{{"u1", "u8", "uint8"},
                                            {"u2", "u16", "uint16"},
                                            {"u4", "u32", "uint32"},
                                            {"u8", "u64", "uint64"},
                                            {"i1", "i8", "int8"},
                                            {"i2", "i16", "int16"},
                                            {"i4", "i32", "int32"},
                                            {"i8", "i64", "int64"},
                                            {"f2", "f16", "float16"},
                                            {"f4", "f32", "float32"},
                                            {"f8", "f64", "float64"},
                                            {"b1", "bool", "bool"}}};

const Spellings* find_code(std::string_view code) {
  const auto* found = std::find_if(kTypes.begin(), kTypes.end(),
                                   [&](const Spellings& type) { return type.code == code; });
  return found == kTypes.end() ? nullptr : found;
}

}  // namespace

std::string Dtype::name() const {
  return fmt::format("{}{}", big_endian ? "big-endian " : "",
                     find_code(kind + std::to_string(size))->name);
}

std::optional<Dtype> dtype_of_code(std::string_view code) {
  const bool big_endian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (find_code(code) == nullptr) return std::nullopt;
  const int size = code[1] - '0';
  return Dtype{code[0], size, big_endian && size > 1};
}

Dtype dtype_of_flag(const std::string& flag) {
  const std::string lower = lower_case(flag);
  std::string_view code = lower;
  // Bits come first: a bare u8 is one byte here, and NumPy's eight bytes are <u8.
  for (const Spellings& type : kTypes) {
    if (lower == type.in_bits || lower == type.name) code = type.code;
  }
  if (const auto dtype = dtype_of_code(code)) return *dtype;
  refuse(
      "--dtype {} is not one of u8 to u64, i8 to i64, f16 to f64 and bool, or NumPy's spelling "
      "of one, such as uint32 or '>i2'",
      shown(flag));
}

}  // namespace contend::bench::keyfile
