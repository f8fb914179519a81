// The element types of a binary file, and how each gives keys.
#pragma once

#include <bit>
#include <cmath>
#include <cstring>

#include "program/advise/keyfile/reading.hpp"

namespace contend::bench::keyfile {

static_assert(std::endian::native == std::endian::little, "as on every host of a CUDA GPU");

enum class Half : std::uint16_t {};
enum class Bool : std::uint8_t {};

Key key_of(std::integral auto value) { return value; }

inline Key key_of(Bool value) { return value != Bool{0} ? 1 : 0; }

inline Key key_of(double value) {
  if (std::isnan(value)) refuse("NaN is not a key");
  if (value < -0x1p63 || value >= 0x1p64) refuse("{} does not fit in 64 bits", value);
  if (std::trunc(value) != value) refuse("{} is a fraction, and keys are whole numbers", value);
  return value < 0 ? Key{static_cast<std::int64_t>(value)} : Key{static_cast<std::uint64_t>(value)};
}

inline Key key_of(Half value) {
  const int bits = static_cast<int>(value), exponent = (bits >> 10) & 31, fraction = bits & 1023;
  double magnitude = std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return key_of(bits >> 15 ? -magnitude : magnitude);
}

// Adds an element for each `stride` bytes. `offset` is where `bytes` start in the file.
template <class T>
void add_elements(std::string_view bytes, std::size_t stride, bool big_endian, std::uint64_t offset,
                  Store& store) {
  std::size_t at = 0;
  try {
    for (; at < bytes.size(); at += stride) {
      std::array<char, sizeof(T)> element;
      std::memcpy(element.data(), &bytes[at], sizeof(T));
      if (big_endian) std::ranges::reverse(element);
      store.add(key_of(std::bit_cast<T>(element)));
    }
  } catch (const BadKeys& cause) {
    refuse("offset {}: {}", offset + at, cause.what());
  }
}

struct Dtype {
  std::string_view code, in_bits, numpy_name;
  decltype(&add_elements<Bool>) add;
  int exact_bits = 0;  // for a float: it skips whole numbers from this power of 2 on
  bool big_endian = false;

  [[nodiscard]] std::size_t size() const { return code[1] - '0'; }
  [[nodiscard]] std::string name() const {
    return fmt::format("{}{}", big_endian ? "big-endian " : "", numpy_name);
  }
};

constexpr std::array<Dtype, 12> kDtypes{{
    {"u1", "u8", "uint8", add_elements<std::uint8_t>},
    {"u2", "u16", "uint16", add_elements<std::uint16_t>},
    {"u4", "u32", "uint32", add_elements<std::uint32_t>},
    {"u8", "u64", "uint64", add_elements<std::uint64_t>},
    {"i1", "i8", "int8", add_elements<std::int8_t>},
    {"i2", "i16", "int16", add_elements<std::int16_t>},
    {"i4", "i32", "int32", add_elements<std::int32_t>},
    {"i8", "i64", "int64", add_elements<std::int64_t>},
    {"f2", "f16", "float16", add_elements<Half>, 11},
    {"f4", "f32", "float32", add_elements<float>, 24},
    {"f8", "f64", "float64", add_elements<double>, 53},
    {"b1", "bool", "bool", add_elements<Bool>},
}};

// NumPy's code, such as "<u4". Nothing for a type that cannot hold keys.
inline std::optional<Dtype> dtype_of_code(std::string_view code) {
  for (Dtype dtype : kDtypes) {
    dtype.big_endian = code.starts_with('>') && dtype.size() > 1;
    if (code.substr(code.find_first_of("<>|=") == 0 ? 1 : 0) == dtype.code) return dtype;
  }
  return std::nullopt;
}

inline Dtype dtype_of_flag(const std::string& flag) {
  const std::string lower = lower_case(flag);
  // Bits come first: a bare u8 is one byte here, and NumPy's eight bytes are <u8.
  for (const Dtype& dtype : kDtypes) {
    if (lower == dtype.in_bits || lower == dtype.numpy_name) return dtype;
  }
  if (const auto dtype = dtype_of_code(lower)) return *dtype;
  refuse(
      "--dtype {} is not one of u8 to u64, i8 to i64, f16 to f64 and bool, or NumPy's spelling "
      "of one, such as uint32 or '>i2'",
      shown(flag));
}

}  // namespace contend::bench::keyfile
