// Reads binary arrays: raw ones, and NumPy's .npy, which puts a header in front.
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "program/advise/keyfile/number.hpp"
#include "program/advise/keyfile/reading.hpp"

namespace contend::bench::keyfile {
namespace {

static_assert(std::endian::native == std::endian::little, "as on every host of a CUDA GPU");

enum class Half : std::uint16_t {};
enum class Bool : std::uint8_t {};

Key key_of(std::integral auto value) { return value; }

Key key_of(Bool value) { return value != Bool{0} ? 1 : 0; }

Key key_of(double value) {
  if (std::isnan(value)) refuse("NaN is not a key");
  if (value < -0x1p63 || value >= 0x1p64) refuse("{} does not fit in 64 bits", value);
  if (std::trunc(value) != value) refuse("{} is a fraction, and keys are whole numbers", value);
  return value < 0 ? Key{static_cast<std::int64_t>(value)} : Key{static_cast<std::uint64_t>(value)};
}

Key key_of(Half value) {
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
std::optional<Dtype> dtype_of_code(std::string_view code) {
  for (Dtype dtype : kDtypes) {
    dtype.big_endian = code.starts_with('>') && dtype.size() > 1;
    if (code.substr(code.find_first_of("<>|=") == 0 ? 1 : 0) == dtype.code) return dtype;
  }
  return std::nullopt;
}

Dtype dtype_of_flag(const std::string& flag) {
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

// The elements that are keys, by their places in the file.
struct Slice {
  std::uint64_t first = 0, step = 1, count = UINT64_MAX;
};

// Reads all that is left of the source, which must be `promised` elements if that is given.
void read_array(const Reading& reading, const Dtype& dtype, std::optional<std::uint64_t> promised,
                Slice keys) {
  Source& source = reading.source;
  const std::uint64_t start = source.offset, size = dtype.size();
  const auto check_end = [&](std::uint64_t end) {
    const std::uint64_t held = (end - start) / size, odd = (end - start) % size;
    if (promised && held < *promised) {
      refuse("offset {}: the file ends after {} of the {} keys that its header promises", end, held,
             *promised);
    }
    if (promised && (held > *promised || odd > 0)) {
      refuse("offset {}: more bytes follow the {} keys that the header promises; save one array",
             start + *promised * size, *promised);
    }
    if (odd > 0) {
      refuse("offset {}: the file ends inside a {}; it is cut short, or --dtype is wrong",
             end - odd, dtype.name());
    }
    return held;
  };
  if (source.size >= start) reading.store.expect(std::min(check_end(*source.size), keys.count));
  for (std::uint64_t at = 0, held = 1; held > 0; at += held) {
    const std::uint64_t left = promised.value_or(UINT64_MAX) - at;
    const std::string_view bytes = source.peek(std::min(left, source.chunk) * size);
    held = bytes.size() / size;
    if (keys.first < at + held && keys.count > 0) {
      const std::uint64_t count =
          std::min(keys.count, (at + held - keys.first - 1) / keys.step + 1);
      const std::uint64_t skipped = (keys.first - at) * size, stride = keys.step * size;
      dtype.add(bytes.substr(skipped, (count - 1) * stride + size), stride, dtype.big_endian,
                source.offset + skipped, reading.store);
      keys.first += count * keys.step;
      keys.count -= count;
    }
    source.skip(held * size);
  }
  check_end(source.offset + source.peek(size).size());  // a pipe's length shows only now
  reading.file.bytes = dtype.code == "u1";
  const Key magnitude = std::max(reading.store.greatest(), -reading.store.least());
  if (dtype.exact_bits > 0 && magnitude >= Key{1} << dtype.exact_bits) {
    reading.note(
        "{} cannot hold every whole number from 2^{} on, so different keys may have been saved as "
        "one",
        dtype.name(), dtype.exact_bits);
  }
}

// The dictionary after the magic string, the version and the length, without its spaces.
std::string read_dictionary(Source& source) {
  const auto next = [&](std::size_t count) {
    std::string bytes(source.peek(count));
    source.skip(bytes.size());
    if (bytes.size() < count) refuse("offset {}: the file ends inside its header", source.offset);
    return bytes;
  };
  const std::string start = next(kNpyMagic.size() + 2);
  const std::uint8_t major = start[6], minor = start[7];
  if (major < 1 || major > 3 || minor != 0) {
    refuse("offset 6: NumPy format {}.{} is not one of 1.0, 2.0 and 3.0", major, minor);
  }
  const std::string length_bytes = next(major == 1 ? 2 : 4);
  std::uint32_t length = 0;
  std::memcpy(&length, length_bytes.data(), length_bytes.size());
  if (length > 1 << 20) refuse("offset 8: a header of {} bytes is past the limit", length);
  std::string text = next(length);
  std::erase_if(text, [](unsigned char c) { return c <= ' '; });
  std::ranges::replace(text, '"', '\'');
  return text;
}

struct NpyHeader {
  std::string descr;
  bool fortran_order;
  std::vector<std::uint64_t> shape;
};

// Parses {'descr':'<u4','fortran_order':False,'shape':(2,3),} with its fields in any order.
NpyHeader parse_dictionary(const std::string& text) {
  const auto require = [&](bool holds) {
    if (!holds) refuse("the NumPy header is damaged: {}", shown(text, 200));
  };
  if (text.find("'descr':[") != text.npos) {
    refuse("the array is structured; save the one field that holds the keys");
  }
  std::string rest = text;
  const auto cut_field = [&](std::string_view name, std::string_view closers) {
    const std::size_t at = rest.find(name), end = rest.find_first_of(closers, at + name.size());
    require(at != rest.npos && end != rest.npos);
    std::string value = rest.substr(at + name.size(), end - at - name.size());
    rest.erase(at, end - at);
    return value;
  };
  const std::string order = cut_field("'fortran_order':", ",}"),
                    shape = cut_field("'shape':(", ")");
  NpyHeader header{cut_field("'descr':'", "'"), order == "True", {}};
  std::erase(rest, ',');
  require((rest == "{')}" || rest == "{)'}") && (order == "True" || order == "False"));
  for (std::string_view extents = shape; !extents.empty();) {
    const Number extent = parse_number(take_digits(extents));
    take(extents, 'L', 'l');  // as Python 2 wrote it
    require(extent.whole() && (extents.empty() || take(extents, ',', ',') != 0));
    header.shape.push_back(extent.value);
  }
  return header;
}

// One column of a table, such as a list of edges.
Slice column_of(const Reading& reading, const NpyHeader& header) {
  if (header.shape.size() != 2) refuse("--column needs an array of two dimensions; leave it out");
  const std::uint64_t rows = header.shape[0], columns = header.shape[1];
  const auto column = column_number(reading.options.column, columns);
  if (!column) refuse("an array's --column is a number, here from 1 to {}", columns);
  reading.file.format += fmt::format(", column {}", *column + 1);
  if (columns > rows) reading.note("it has more columns than rows; for a row, save array.T");
  return header.fortran_order ? Slice{*column * rows, 1, rows} : Slice{*column, columns, rows};
}

}  // namespace

void read_raw(const Reading& reading) {
  if (!reading.options.column.empty()) refuse("--column is for text and .npy, not for raw binary");
  const Dtype dtype = dtype_of_flag(reading.options.dtype);
  reading.file.format = "raw " + dtype.name();
  read_array(reading, dtype, std::nullopt, {});
}

void read_npy(const Reading& reading) {
  const NpyHeader header = parse_dictionary(read_dictionary(reading.source));
  const auto dtype = dtype_of_code(header.descr);
  if (!dtype) {
    refuse(
        "the array's type is {}; keys are integers, bools or floats of up to 64 bits, so save "
        "array.astype('int64')",
        shown(header.descr));
  }
  const std::string& flag = reading.options.dtype;
  if (!flag.empty() && dtype_of_flag(flag).name() != dtype->name()) {
    refuse("its header says {}, not {}; leave --dtype out", dtype->name(),
           dtype_of_flag(flag).name());
  }
  const std::string shape = fmt::format("{}", fmt::join(header.shape, " x "));
  reading.file.format =
      fmt::format("NumPy {}, {}", header.descr, shape.empty() ? "a scalar" : shape);
  constexpr Key kTooMany = Key{1} << 56;  // more than any file holds
  std::uint64_t elements = 1;
  for (const Key extent : header.shape) elements = std::min(elements * extent, kTooMany);
  const bool whole = reading.options.column.empty();
  const Slice keys = whole ? Slice{.count = elements} : column_of(reading, header);
  if (keys.count > kMostKeys || elements == kTooMany) {
    refuse("the header promises {} keys, and the limit is {} (2^30)", shape, kMostKeys);
  }
  if (whole && header.fortran_order && header.shape.size() > 1) {
    reading.note(
        "the array is in Fortran order; keys keep the file's order, with the first index fastest");
  }
  read_array(reading, *dtype, elements, keys);
}

}  // namespace contend::bench::keyfile
