// Reads NumPy's .npy: a magic string, a version, a Python dictionary and the elements.
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "program/advise/keyfile/reading.hpp"
#include "program/advise/keyfile/refuse.hpp"
#include "program/text/encoding.hpp"

namespace contend::bench::keyfile {
namespace {

constexpr std::uint32_t kLongestHeader = 1 << 20;

struct Header {
  std::optional<std::string> descr;
  std::optional<bool> fortran_order;
  std::optional<std::vector<std::uint64_t>> shape;
};

// Parses {'descr': '<u4', 'fortran_order': False, 'shape': (2, 3), }
class HeaderParser {
 public:
  HeaderParser(std::string_view text, std::uint64_t offset)
      : rest_(text), end_offset_(offset + text.size()) {}

  Header parse() {
    Header header;
    require(take("{"), "'{'");
    items("}", [&] {
      const std::string name = string();
      require(take(":"), "':'");
      if (name == "descr") {
        if (take("[")) refuse("the array is structured; save the one field that holds the keys");
        header.descr = string();
      } else if (name == "fortran_order") {
        header.fortran_order = take("True");
        require(*header.fortran_order || take("False"), "True or False");
      } else {
        require(name == "shape" && take("("), "descr, fortran_order or a shape");
        header.shape.emplace();
        items(")", [&] { header.shape->push_back(extent()); });
      }
    });
    require(header.descr && header.fortran_order && header.shape, "descr, fortran_order and shape");
    require(rest_.empty(), "the end");
    return header;
  }

 private:
  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool take(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    skip_spaces();
    return true;
  }

  void require(bool found, std::string_view what) const {
    if (found) return;
    refuse("offset {}: the NumPy header is damaged: expected {}", end_offset_ - rest_.size(), what);
  }

  void items(std::string_view close, const std::function<void()>& item) {
    while (!take(close)) {
      item();
      require(take(",") || rest_.starts_with(close), "','");
    }
  }

  std::string string() {
    const std::size_t close =
        rest_.find_first_of("'\"") == 0 ? rest_.find(rest_[0], 1) : rest_.npos;
    require(close != rest_.npos, "a string");
    std::string text(rest_.substr(1, close - 1));
    rest_.remove_prefix(close + 1);
    return text;
  }

  std::uint64_t extent() {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    require(error == std::errc(), "a length below 2^64");
    rest_.remove_prefix(end - rest_.data());
    take("L");  // as Python 2 wrote it
    return value;
  }

  std::string_view rest_;
  std::uint64_t end_offset_;
};

Header read_header(Source& source) {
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
  if (length > kLongestHeader) refuse("offset 8: a header of {} bytes is past the limit", length);
  const std::uint64_t offset = source.offset();
  return HeaderParser(next(length), offset).parse();
}

std::uint64_t count_of(const std::vector<std::uint64_t>& shape) {
  if (std::count(shape.begin(), shape.end(), 0) > 0) return 0;
  std::uint64_t count = 1;
  for (const std::uint64_t extent : shape) {
    if (extent > kMostKeys / count) {
      refuse("the header promises {} keys, and the limit is {} (2^30)", fmt::join(shape, " x "),
             kMostKeys);
    }
    count *= extent;
  }
  return count;
}

}  // namespace

void read_npy(const Reading& reading) {
  const Header header = read_header(reading.source);
  const auto& shape = *header.shape;
  const auto dtype = dtype_of_code(*header.descr);
  if (!dtype) {
    refuse(
        "the array's type is {}; keys are integers, bools or floats of up to 64 bits, so save "
        "array.astype('int64')",
        shown(*header.descr));
  }
  if (const auto& flag = reading.options.dtype; !flag.empty() && dtype_of_flag(flag) != *dtype) {
    refuse("its header says {}, not {}; leave --dtype out", dtype->name(),
           dtype_of_flag(flag).name());
  }
  const std::uint64_t count = count_of(shape);
  reading.file.format = fmt::format("NumPy {}, {}{}", *header.descr, fmt::join(shape, " x "),
                                    shape.empty() ? "a scalar" : "");
  if (*header.fortran_order && shape.size() > 1) {
    reading.file.notes.emplace_back(
        "the array is in Fortran order; keys keep the file's order, with the first index fastest");
  }
  read_array(reading, *dtype, count);
}

}  // namespace contend::bench::keyfile
