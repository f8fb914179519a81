// The sink of a reduction by key: how a result reaches a cell of the output. A sink names its
// operation, and turns a value into a partial result. Other calls may update the same output, so
// every update is atomic.
#pragma once

#include <cstddef>

#include "contend/detail/core/min_max_order.cuh"

namespace contend::detail {

template <class T, class Sum = SumOf<T>>
struct AddTo {
  using Cell = T;
  using Op = Add;
  using Partial = Sum;

  template <class Value>
  __device__ static Partial partial_of(Value value) {
    return to_sum(value);
  }

  __device__ void operator()(std::size_t cell, Partial sum) const { atomic_add(cells + cell, sum); }
  // The same in two steps, of which the first may read. See KeepIn.
  __device__ int look_at(std::size_t) const { return 0; }
  __device__ void improve(std::size_t cell, int, Partial sum) const { (*this)(cell, sum); }

  __device__ AddTo from(unsigned first) const { return {cells + first}; }

  Cell* cells;
};

// No block counts more keys than 32 bits hold.
template <class Counter>
using CountIn = AddTo<Counter, unsigned>;

// For a cell's whole sum. A 16-bit float is then rounded only once.
template <class T>
struct AddTotalTo : AddTo<T> {
  __device__ void operator()(std::size_t cell, SumOf<T> sum) const {
    if constexpr (kIsHalf<T>) {
      add_rounding_once(this->cells + cell, sum);
    } else {
      atomic_add(this->cells + cell, sum);
    }
  }
};

template <class T, min_max::Keep kKeep>
struct KeepIn {
  using Cell = T;
  using Op = Highest;
  using Order = min_max::Order<T, kKeep>;
  using Partial = typename Order::Rank;
  using Bits = typename Order::Bits;

  __device__ static Partial partial_of(T value) { return Order::rank_of(same_bits<Bits>(value)); }

  // It may come from the L1 cache and be stale. Dropping an item that loses to an old value is the
  // same as having applied it when the cell held that value.
  __device__ Bits look_at(std::size_t cell) const {
    if (std::is_integral_v<T> && !filters) return Order::bits_of(0);
    return __ldca(reinterpret_cast<const Bits*>(cells + cell));
  }

  __device__ void improve(std::size_t cell, Bits seen, Partial rank) const {
    if (rank <= Order::rank_of(seen)) return;
    if constexpr (sizeof(T) == 2) {
      min_max::apply_by_swapping<Order>(reinterpret_cast<Bits*>(cells + cell), seen, rank);
    } else {
      Order::apply(reinterpret_cast<Bits*>(cells + cell), rank);
    }
  }

  __device__ void operator()(std::size_t cell, Partial rank) const {
    improve(cell, look_at(cell), rank);
  }
  __device__ KeepIn from(unsigned first) const { return {cells + first, filters}; }

  Cell* cells;
  // Whether to read an integer's cell first. Of k values in random order, about ln k then need an
  // atomic. A float's cell is always read, as Order::apply() requires.
  bool filters;
};

}  // namespace contend::detail
