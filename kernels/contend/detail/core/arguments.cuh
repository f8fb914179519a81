// Checks of a caller's arrays.
#pragma once

#include <cstdint>

#include "contend/detail/add.cuh"
#include "contend/detail/core/source.cuh"
#include "contend/detail/core/summation.cuh"

namespace contend::detail {

template <class A, class B>
bool overlap(const A* a, std::int64_t a_size, const B* b, std::int64_t b_size) {
  const auto a_start = reinterpret_cast<std::uintptr_t>(a);
  const auto b_start = reinterpret_cast<std::uintptr_t>(b);
  return a_size > 0 && b_size > 0 && a_start < b_start + b_size * sizeof(B) &&
         b_start < a_start + a_size * sizeof(A);
}

// Whether n of `items` exist and lie outside the output. Only an array can be checked.
template <class Items, class Cell>
bool can_read([[maybe_unused]] const Items& items, [[maybe_unused]] std::int64_t n,
              [[maybe_unused]] const Cell* output, [[maybe_unused]] std::int64_t cells) {
  if constexpr (std::is_pointer_v<Items>) {
    return n == 0 || (items != nullptr && !overlap(output, cells, items, n));
  } else {
    return true;
  }
}

template <class T, class Items, class Function, class Cell>
bool can_read(const mapped_input<T, Items, Function>& items, std::int64_t n, const Cell* output,
              std::int64_t cells) {
  return can_read(items.items, n, output, cells);
}

inline bool are_valid_sizes(std::int64_t n, std::int64_t cells) {
  return n >= 0 && cells >= 1 && cells <= kMostBins;
}

template <class Keys, class Cell>
constexpr void check_scatter_types() {
  static_assert(std::is_integral_v<ItemOf<Keys>>, "keys are integers");
  static_assert(kCanAdd<Cell>,
                "values are 32- or 64-bit integers, float, double, __half or __nv_bfloat16");
}

template <class Value, class Cell>
constexpr void check_sum_types() {
  static_assert(kCanAdd<Value> && kCanAdd<Cell> && std::is_same_v<SumOf<Value>, SumOf<Cell>>,
                "values have the output's type, except that float and 16-bit floats may be mixed");
}

// Integer sums are the same in any order.
template <summation kOrder, class Cell>
constexpr bool kHasFixedOrder = kOrder == summation::deterministic && !std::is_integral_v<Cell>;

}  // namespace contend::detail
