// Reads binary arrays: raw ones, and NumPy's .npy, which puts a header in front.
#include <fmt/ranges.h>

#include "program/advise/keyfile/dtype.hpp"
#include "program/advise/keyfile/number.hpp"

namespace contend::bench::keyfile {
namespace {

// The elements that are keys, by their places in the file.
struct Slice {
  std::uint64_t first = 0, step = 1, count = UINT64_MAX;
};

// Reads all that is left of the source, which must be `promised` elements if that is given.
void read_array(const Reading& reading, const Dtype& dtype, std::optional<std::uint64_t> promised,
                Slice keys) {
  Source& source = reading.source;
  const std::uint64_t start = source.offset(), size = dtype.size();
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
  if (const auto end = source.size()) reading.store.expect(std::min(check_end(*end), keys.count));
  for (std::uint64_t at = 0, held = 1; held > 0; at += held) {
    const std::uint64_t left = promised.value_or(UINT64_MAX) - at;
    const std::string_view bytes = source.peek(std::min(left, source.chunk()) * size);
    held = bytes.size() / size;
    if (keys.first < at + held && keys.count > 0) {
      const std::uint64_t count =
          std::min(keys.count, (at + held - keys.first - 1) / keys.step + 1);
      const std::uint64_t skipped = (keys.first - at) * size, stride = keys.step * size;
      dtype.add(bytes.substr(skipped, (count - 1) * stride + size), stride, dtype.big_endian,
                source.offset() + skipped, reading.store);
      keys.first += count * keys.step;
      keys.count -= count;
    }
    source.skip(held * size);
  }
  check_end(source.offset() + source.peek(size).size());  // a pipe's length shows only now
  reading.file.bytes = dtype.code == "u1";
  const Key magnitude = std::max(reading.store.greatest(), -reading.store.least());
  if (dtype.exact_bits > 0 && magnitude >= Key{1} << dtype.exact_bits) {
    reading.note(
        "{} skips whole numbers from 2^{} on, so different keys may have been saved as one",
        dtype.name(), dtype.exact_bits);
  }
}

// The dictionary after the magic string, the version and the length, without its spaces.
std::string read_dictionary(Source& source) {
  const auto next = [&](std::size_t count) {
    std::string bytes(source.peek(count));
    source.skip(bytes.size());
    if (bytes.size() < count) refuse("offset {}: the file ends inside its header", source.offset());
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
  std::uint64_t elements = 1;  // stops at a number that no file reaches
  for (const Key extent : header.shape) elements = std::min(elements * extent, Key{1} << 56);
  const bool whole = reading.options.column.empty();
  const Slice keys = whole ? Slice{.count = elements} : column_of(reading, header);
  if (keys.count > kMostKeys) {
    refuse("the header promises {} keys, and the limit is {} (2^30)", shape, kMostKeys);
  }
  if (whole && header.fortran_order && header.shape.size() > 1) {
    reading.note(
        "the array is in Fortran order; keys keep the file's order, with the first index fastest");
  }
  read_array(reading, *dtype, elements, keys);
}

}  // namespace contend::bench::keyfile
