// Reads a decimal number exactly: it never passes through a double.
#pragma once

#include <charconv>

#include "program/advise/keyfile/store.hpp"

namespace contend::bench::keyfile {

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

inline std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

// The first character if it is `one` or `other`, and else 0.
inline char take(std::string_view& text, char one, char other) {
  if (text.empty() || (text[0] != one && text[0] != other)) return 0;
  const char taken = text[0];
  text.remove_prefix(1);
  return taken;
}

// Whether `text` is one or more groups such as ",234", and perhaps decimals.
inline bool are_groups(std::string_view text) {
  for (const std::string_view mark : {",", ".", " ", "'", "_", "\u00a0", "\u202f", "\u2019"}) {
    std::string_view rest = text;
    bool grouped = false;
    while (rest.starts_with(mark)) {
      rest.remove_prefix(mark.size());
      grouped = take_digits(rest).size() == 3;
    }
    if (take(rest, '.', ',') != 0) take_digits(rest);
    if (grouped && rest.empty()) return true;
  }
  return false;
}

// The digits of `before` and `after` together, with the point `exponent` places past `before`.
inline Number evaluate(std::string_view before, std::string_view after, std::int64_t exponent) {
  Key value = 0;
  std::int64_t places = std::ssize(before) + exponent;
  for (const std::string_view part : {before, after}) {
    for (const char digit : part) {
      if (places-- > 0) {
        value = 10 * value + (digit - '0');
        if (value > UINT64_MAX) return {Number::overflow};
      } else if (digit != '0') {
        return {Number::fraction};
      }
    }
  }
  const bool padded = places > 0 && value != 0;
  for (; places > 0 && value != 0; --places) {
    value *= 10;
    if (value > UINT64_MAX) return {Number::overflow};
  }
  return {padded || value >= kExactInDouble ? Number::rounded : Number::decimal, value};
}

inline Number parse_magnitude(std::string_view text) {
  // The usual cells first: 7 and 7.0.
  std::uint64_t value = 0;
  if (const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
      end != text.begin()) {
    if (end == text.end()) return {error == std::errc() ? Number::digits : Number::overflow, value};
    const bool exact = error == std::errc() && value < kExactInDouble;
    if (exact && std::string_view(end, text.end()) == ".0") return {Number::decimal, value};
  }
  const std::string_view before = take_digits(text), tail = text;
  const bool may_be_grouped = !before.empty() && before.size() <= 3 && before[0] != '0';
  const char point = take(text, '.', ',');
  const std::string_view after = take_digits(text);
  if (before.empty() && after.empty()) return {Number::word};
  if (may_be_grouped && point != 0 && after.size() == 3 && text.empty()) {
    return {point == '.' && after == "000" ? Number::three_zeros : Number::grouped, value};
  }
  int exponent = 0;
  if (take(text, 'e', 'E') != 0) {
    const bool negative = take(text, '+', '-') == '-';
    const std::string_view digits = take_digits(text);
    if (digits.empty()) return {Number::word};
    exponent = INT32_MAX;  // stays if the digits overflow, and gives the same verdict as they would
    std::from_chars(digits.begin(), digits.end(), exponent);
    if (negative) exponent = -exponent;
  }
  if (!text.empty()) return {may_be_grouped && are_groups(tail) ? Number::grouped : Number::word};
  return evaluate(before, after, exponent);
}

inline Number parse_number(std::string_view text) {
  const bool negative = take(text, '+', '-') == '-';
  Number number = parse_magnitude(text);
  if (negative) number.value = -number.value;
  if (number.value < INT64_MIN) number.kind = Number::overflow;
  return number;
}

inline bool is_number(std::string_view cell) { return parse_number(cell).kind != Number::word; }

// The index of the column that --column gives by its number, if it does.
inline std::optional<std::size_t> column_number(std::string_view flag, std::size_t columns) {
  const auto [kind, value] = parse_number(flag);
  if (kind != Number::digits || value < 1 || value > columns) return std::nullopt;
  return value - 1;
}

}  // namespace contend::bench::keyfile
