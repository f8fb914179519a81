// Reads the elements of a binary array.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "program/advise/keyfile/reading.hpp"
#include "program/advise/keyfile/refuse.hpp"

namespace contend::bench::keyfile {
namespace {

static_assert(std::endian::native == std::endian::little, "as on every host of a CUDA GPU");

struct Half {
  std::uint16_t bits;
};
struct Bool {
  std::uint8_t byte;
};

Key key_of(std::integral auto value) { return value; }

Key key_of(Bool value) { return value.byte != 0 ? 1 : 0; }

Key key_of(double value) {
  if (std::isnan(value)) refuse("NaN is not a key");
  if (value < -0x1p63 || value >= 0x1p64) refuse("{} does not fit in 64 bits", value);
  const Key key =
      value < 0 ? Key{static_cast<std::int64_t>(value)} : Key{static_cast<std::uint64_t>(value)};
  if (std::trunc(value) != value) refuse("{} is a fraction, and keys are whole numbers", value);
  return key;
}

Key key_of(Half value) {
  const int exponent = (value.bits >> 10) & 31, fraction = value.bits & 1023;
  double magnitude = std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return key_of(value.bits >> 15 ? -magnitude : magnitude);
}

template <class T>
void add_all(std::string_view bytes, std::uint64_t offset, bool big_endian, Store& store) {
  std::size_t at = 0;
  try {
    for (; at < bytes.size(); at += sizeof(T)) {
      std::array<char, sizeof(T)> element;
      std::memcpy(element.data(), &bytes[at], sizeof(T));
      if (big_endian) std::reverse(element.begin(), element.end());
      store.add(key_of(std::bit_cast<T>(element)));
    }
  } catch (const BadKeys& cause) {
    refuse("offset {}: {}", offset + at, cause.what());
  }
}

template <class One, class Two, class Four, class Eight>
auto adder_of_size(int size) {
  if (size == 1) return add_all<One>;
  if (size == 2) return add_all<Two>;
  return size == 4 ? add_all<Four> : add_all<Eight>;
}

auto adder_of(Dtype dtype) {
  using std::int16_t, std::int32_t, std::int64_t, std::int8_t;
  using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;
  if (dtype.kind == 'u') return adder_of_size<uint8_t, uint16_t, uint32_t, uint64_t>(dtype.size);
  if (dtype.kind == 'i') return adder_of_size<int8_t, int16_t, int32_t, int64_t>(dtype.size);
  return adder_of_size<Bool, Half, float, double>(dtype.size);
}

// Checks that `length` bytes from `start` on are the whole array.
void check_length(std::uint64_t start, std::uint64_t length, Dtype dtype,
                  std::optional<std::uint64_t> promised) {
  const std::uint64_t held = length / dtype.size, odd = length % dtype.size;
  if (promised && held < *promised) {
    refuse("offset {}: the file ends after {} of the {} keys that its header promises",
           start + length, held, *promised);
  }
  if (promised && (held > *promised || odd > 0)) {
    refuse(
        "offset {}: more bytes follow the {} keys that the header promises; save one array a file",
        start + *promised * dtype.size, *promised);
  }
  if (odd > 0) {
    refuse("offset {}: the file ends inside a {}; it is cut short, or --dtype is wrong",
           start + length - odd, dtype.name());
  }
}

void note_rounding(const Reading& reading, Dtype dtype) {
  const int digits = dtype.size == 2 ? 11 : dtype.size == 4 ? 24 : 53;
  if (std::max(reading.store.greatest(), -reading.store.least()) < Key{1} << digits) return;
  reading.file.notes.push_back(fmt::format(
      "{} skips whole numbers from 2^{} on, so different keys may have been saved as one",
      dtype.name(), digits));
}

}  // namespace

void read_array(const Reading& reading, Dtype dtype, std::optional<std::uint64_t> promised) {
  Source& source = reading.source;
  const std::uint64_t start = source.offset();
  if (const auto length = source.bytes_left()) {
    check_length(start, *length, dtype, promised);
    reading.store.expect(*length / dtype.size);
  }
  const auto add = adder_of(dtype);
  for (std::uint64_t left = promised.value_or(UINT64_MAX); left > 0;) {
    std::string_view bytes =
        source.peek(std::min<std::uint64_t>(left, source.chunk()) * dtype.size);
    bytes.remove_suffix(bytes.size() % dtype.size);
    if (bytes.empty()) break;
    add(bytes, source.offset(), dtype.big_endian, reading.store);
    left -= bytes.size() / dtype.size;
    source.skip(bytes.size());
    source.report(reading.progress);
  }
  // The length of a pipe shows only now.
  check_length(start, source.offset() - start + source.peek(dtype.size).size(), dtype, promised);
  reading.file.bytes = dtype.kind == 'u' && dtype.size == 1;
  if (dtype.kind == 'f') note_rounding(reading, dtype);
}

}  // namespace contend::bench::keyfile
