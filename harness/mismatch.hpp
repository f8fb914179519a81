// Messages for a wrong answer, which say where to start looking.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <string>

#include "harness/workload.hpp"

namespace contend::bench {

// With enough digits to distinguish it from the neighbouring values.
template <class Number>
std::string exactly(Number value) {
  std::array<char, 64> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

// "is 3, not 4"
template <class Number>
std::string is_not(Number found, Number expected) {
  return "is " + exactly(found) + ", not " + exactly(expected);
}

inline Check check_none_wrong(std::uint64_t wrong, std::int64_t n, const std::string& things) {
  if (wrong == 0) return {};
  return Check::wrong(std::to_string(wrong) + " of " + std::to_string(n) + " " + things +
                      " are wrong");
}

// Adds the first wrong element to a verdict that only counts them.
inline Check with_first(const Check& counted, std::int64_t index, const std::string& how) {
  return Check::wrong(counted.error + "; the first, at index " + exactly(index) + ", " + how);
}

}  // namespace contend::bench
