// Reads a decimal number exactly: it never passes through a double.
#pragma once

#include <string_view>

#include "program/advise/keyfile/store.hpp"

namespace contend::bench::keyfile {

constexpr int kDigitsThatAlwaysFit = 19;
constexpr std::uint64_t kExactInDouble = std::uint64_t{1} << 53;

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

struct Number {
  enum Kind : std::uint8_t {
    digits,       // 7
    decimal,      // 7.0, 7,0 and 7.000e+00
    three_zeros,  // 7.000, which is 7 or 7000 by the country
    rounded,      // 1.23457e+11: its last digits were lost, or went through a double
    fraction,
    grouped,  // 1,234 and 1 234 567
    overflow,
    word,
  };
  Kind kind;
  Key value = 0;

  [[nodiscard]] bool whole() const { return kind <= rounded; }
};

Number parse_any_number(std::string_view text);

// Inline for the usual cell, which costs less than a call.
inline Number parse_number(std::string_view text) {
  std::uint64_t value = 0;
  std::size_t at = 0;
  for (; at < text.size() && is_digit(text[at]); ++at) value = 10 * value + (text[at] - '0');
  if (at > 0 && at <= kDigitsThatAlwaysFit) {
    if (at == text.size()) return {Number::digits, value};
    if (text.substr(at) == ".0" && value < kExactInDouble) return {Number::decimal, value};
  }
  return parse_any_number(text);
}

}  // namespace contend::bench::keyfile
