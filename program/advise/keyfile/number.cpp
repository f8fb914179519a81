#include "program/advise/keyfile/number.hpp"

#include <algorithm>
#include <charconv>

namespace contend::bench::keyfile {
namespace {

// Past the length of any cell, so that a greater exponent would give the same verdict.
constexpr std::int64_t kGreatestExponent = 1 << 30;

std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

// The first character if it is `one` or `other`, and else 0.
char take(std::string_view& text, char one, char other) {
  if (text.empty() || (text[0] != one && text[0] != other)) return 0;
  const char taken = text[0];
  text.remove_prefix(1);
  return taken;
}

// Whether `text` is one or more groups such as ",234", and perhaps decimals.
bool are_groups(std::string_view text) {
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
Number evaluate(std::string_view before, std::string_view after, std::int64_t exponent) {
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

Number parse_magnitude(std::string_view text) {
  std::uint64_t plain = 0;
  const char* const end = text.data() + text.size();
  if (const auto read = std::from_chars(text.data(), end, plain);
      read.ptr == end && !text.empty()) {
    return {read.ec == std::errc() ? Number::digits : Number::overflow, plain};
  }
  const std::string_view before = take_digits(text), tail = text;
  const bool may_be_grouped = !before.empty() && before.size() <= 3 && before[0] != '0';
  const char point = take(text, '.', ',');
  const std::string_view after = take_digits(text);
  if (before.empty() && after.empty()) return {Number::word};
  if (may_be_grouped && point != 0 && after.size() == 3 && text.empty()) {
    if (point == ',' || after != "000") return {Number::grouped};
    return {Number::three_zeros, evaluate(before, {}, 0).value};
  }
  std::int64_t exponent = 0;
  if (take(text, 'e', 'E') != 0) {
    const bool negative = take(text, '+', '-') == '-';
    const std::string_view digits = take_digits(text);
    if (digits.empty()) return {Number::word};
    for (const char digit : digits) {
      exponent = std::min(10 * exponent + (digit - '0'), kGreatestExponent);
    }
    if (negative) exponent = -exponent;
  }
  if (!text.empty()) return {may_be_grouped && are_groups(tail) ? Number::grouped : Number::word};
  return evaluate(before, after, exponent);
}

}  // namespace

Number parse_any_number(std::string_view text) {
  const bool negative = take(text, '+', '-') == '-';
  Number number = parse_magnitude(text);
  if (negative) number.value = -number.value;
  if (number.value < INT64_MIN) number.kind = Number::overflow;
  return number;
}

}  // namespace contend::bench::keyfile
