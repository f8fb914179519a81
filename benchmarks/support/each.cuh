// Loops on the GPU, for making inputs and checking answers. Never timed.
#pragma once

#include <algorithm>
#include <string>
#include <type_traits>

#include "common/index.cuh"
#include "contend/detail/warp.cuh"
#include "harness/cuda/launch.cuh"
#include "harness/mismatch.hpp"

namespace contend::bench {

template <class Body>
__global__ void each_kernel(i64 n, Body body) {
  for (i64 i = thread_index(); i < n; i += thread_count()) body(i);
}

template <class Sum, class Term>
__global__ void sum_kernel(i64 n, Term term, Sum* total) {
  Sum sum = 0;
  for (i64 i = thread_index(); i < n; i += thread_count()) sum += term(i);
  sum = detail::warp_sum(sum);
  if (detail::lane_id() == 0 && sum != 0) atomicAdd(total, sum);
}

inline Grid loop_grid(i64 n) { return grid_for(std::min<i64>(n, gpu().sm_count * 2048)); }

template <class Body>
void for_each_index(i64 n, Body body) {
  launch(each_kernel<Body>, loop_grid(n), n, body);
}

template <class T>
void fill_with(const DeviceArray<T>& array, T value) {
  for_each_index(array.size(), [=, to = array.data()] __device__(i64 i) { to[i] = value; });
}

template <class To, class From>
DeviceArray<To> converted(const DeviceArray<From>& array) {
  const DeviceArray<To> copy(array.size());
  for_each_index(array.size(), [to = copy.data(), from = array.data()] __device__(i64 i) {
    to[i] = static_cast<To>(from[i]);
  });
  synchronize();
  return copy;
}

template <class Sum = u64, class Term>
Sum sum_over(i64 n, Term term) {
  static const DeviceArray<Sum> total(1);
  total.clear();
  launch(sum_kernel<Sum, Term>, loop_grid(n), n, term, total.data());
  return total.at(0);
}

inline u64 sum_of(const u32* words, i64 n) {
  return sum_over(n, [=] __device__(i64 i) { return words[i]; });
}

// Constructs every object of the array from `arguments`.
template <class T, class... Arguments>
__global__ void construct_kernel(T* objects, i64 n, Arguments... arguments) {
  if (thread_index() < n) new (objects + thread_index()) T{arguments...};
}

template <class T, class... Arguments>
void construct_each(T* objects, i64 n, Arguments... arguments) {
  launch(construct_kernel<T, Arguments...>, grid_for(n), objects, n, arguments...);
}

// Wrong if `is_wrong(i)` for any i. `things` names them in the message.
template <class IsWrong>
Check check_each(i64 n, const std::string& things, IsWrong is_wrong) {
  return check_none_wrong(sum_over(n, is_wrong), n, things);
}

template <class T>
u64 count_unequal(const DeviceArray<T>& found, const DeviceArray<T>& expected) {
  return sum_over(expected.size(), [found = found.data(), expected = expected.data()] __device__(
                                       i64 i) { return found[i] != expected[i]; });
}

// A hint for the most common mistake, if the wrong integer shows it: the strategy assumed that the
// output was cleared, when it was poisoned.
template <class T>
const char* sign_of_poison(T found, T expected) {
  if constexpr (std::is_integral_v<T> && sizeof(T) >= 4) {
    if (found == T(kPoison) || T(found - T(kPoison)) == expected) return ", so it was not cleared";
  }
  return "";
}

template <class T>
Check check_equal(const DeviceArray<T>& found, const DeviceArray<T>& expected,
                  const std::string& things) {
  const Check counted = check_none_wrong(count_unequal(found, expected), expected.size(), things);
  if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
    if (counted.failed()) {
      const std::vector<T> is = found.to_host();
      const std::vector<T> right = expected.to_host();
      const i64 i = std::mismatch(right.begin(), right.end(), is.begin()).first - right.begin();
      return with_first(counted, i, is_not(is.at(i), right[i]) + sign_of_poison(is[i], right[i]));
    }
  }
  return counted;
}

}  // namespace contend::bench
