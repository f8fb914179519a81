// Whether two of a caller's arrays share memory.
#pragma once

#include <cstdint>

namespace contend::detail {

template <class A, class B>
bool overlap(const A* a, std::int64_t a_size, const B* b, std::int64_t b_size) {
  const auto a_start = reinterpret_cast<std::uintptr_t>(a);
  const auto b_start = reinterpret_cast<std::uintptr_t>(b);
  return a_size > 0 && b_size > 0 && a_start < b_start + b_size * sizeof(B) &&
         b_start < a_start + a_size * sizeof(A);
}

}  // namespace contend::detail
