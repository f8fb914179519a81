// Keys and values that a device-wide call computes as it reads them.
//
// Wherever a call takes keys, samples, single values, indices or weights, it takes a pointer, a
// random-access iterator such as Thrust's, or one of these. A function is copied to the device, and
// may be called there more than once for an item, in no fixed order. It is called only for real
// items, and must give the same result each time.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace contend {

template <class T, class Function>
struct computed_input {
  using value_type = T;

  __device__ T operator[](std::int64_t i) const { return static_cast<T>(function(first + i)); }
  __host__ __device__ computed_input operator+(std::int64_t i) const {
    return {function, first + i};
  }

  Function function;
  std::int64_t first;
};

// Item i is function(i), as a T.
template <class T, class Function>
computed_input<T, Function> computed(Function function) {
  return {function, 0};
}

template <class T, class Items, class Function>
struct mapped_input {
  using value_type = T;

  __device__ T operator[](std::int64_t i) const { return static_cast<T>(function(items[i])); }
  __host__ __device__ mapped_input operator+(std::int64_t i) const { return {items + i, function}; }

  Items items;
  Function function;
};

// Item i is function(items[i]), as a T. Prefer it to computed(): an array of numbers is still read
// with wide loads.
template <class T, class Items, class Function>
mapped_input<T, Items, Function> mapped(Items items, Function function) {
  return {items, function};
}

namespace detail {
struct Absent {
  __host__ __device__ Absent operator+(std::int64_t) const { return {}; }
};
}  // namespace detail

// What scatter_add_rows takes in place of a pointer to its values.
template <class Value, class Indices, class Weights>
struct row_input {
  const Value* values;
  std::int64_t rows;
  Indices indices;
  Weights weights;
};

// Row i is row indices[i] of `values`, which has `rows` rows. A row whose index is outside
// [0, rows) is ignored.
template <class Value, class Indices>
row_input<Value, Indices, detail::Absent> gathered(const Value* values, std::int64_t rows,
                                                   Indices indices) {
  return {values, rows, indices, {}};
}

// Row i is multiplied by weights[i]. 16-bit floats are multiplied as floats, and integers take
// integer weights.
template <class Value, class Weights>
row_input<Value, detail::Absent, Weights> weighted(const Value* values, Weights weights) {
  return {values, 0, {}, weights};
}

template <class Value, class Indices, class Weights>
row_input<Value, Indices, Weights> weighted(row_input<Value, Indices, detail::Absent> rows,
                                            Weights weights) {
  return {rows.values, rows.rows, rows.indices, weights};
}

}  // namespace contend
