// The sink of a reduction by key: how a result reaches a cell of the output. A sink names its
// operation, and turns a value into a partial result. Other calls may update the same output, so
// every update is atomic.
#pragma once

#include <cstddef>

#include "contend/detail/core/costs.cuh"
#include "contend/detail/core/min_max_order.cuh"
#include "contend/detail/core/nan_scan.cuh"
#include "contend/detail/core/storage.cuh"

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

  __device__ void start() {}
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
  static constexpr bool kScans = std::is_floating_point_v<T>;

  __device__ static Partial partial_of(T value) { return Order::rank_of(same_bits<Bits>(value)); }

  // Whole warps call it, once the kernel before theirs has ended.
  __device__ void start() {
    is_free_of_nan = kScans && nan_scan != nullptr && !nan_scan->found_any();
  }

  // An atomic could replace a NaN, and a 16-bit one needs the old value. So the cell is read first.
  // It may come from the L1 cache and be stale. Dropping an item that loses to an old value is the
  // same as having applied it when the cell held that value.
  __device__ Bits look_at(std::size_t cell) const {
    if (!kIsHalf<T> && (std::is_integral_v<T> || is_free_of_nan)) return Order::worst();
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
  __device__ KeepIn from(unsigned first) const { return {cells + first, nan_scan}; }

  Cell* cells;
  NanScan* nan_scan = nullptr;  // of the cells, if one was made
  bool is_free_of_nan = false;
};

// Takes storage for a scan of the sink's cells, if that is quicker than a read for each of `turns`.
template <class Sink>
void plan_nan_scan(Sink&, Storage&, double, std::int64_t, const Device&) {}

template <class T, min_max::Keep kKeep>
void plan_nan_scan(KeepIn<T, kKeep>& sink, Storage& storage, double turns, std::int64_t cells,
                   const Device& device) {
  if (KeepIn<T, kKeep>::kScans && costs::scan_for_nan_pays(turns, cells * sizeof(T), device))
    sink.nan_scan = storage.take_if_there_is_room<NanScan>();
}

// Makes that scan, and lets the next kernel `start` beside it.
template <class Sink>
CONTEND_HIDDEN cudaError_t run_nan_scan(const Sink&, std::int64_t, Start&, cudaStream_t) {
  return cudaSuccess;
}

template <class T, min_max::Keep kKeep>
CONTEND_HIDDEN cudaError_t run_nan_scan(const KeepIn<T, kKeep>& sink, std::int64_t cells,
                                        Start& start, cudaStream_t stream) {
  if constexpr (KeepIn<T, kKeep>::kScans) {
    if (sink.nan_scan == nullptr) return cudaSuccess;
    start = Start::early;
    return launch(scan_for_nan<T>, {NanScan::kBlocks, NanScan::kThreads}, stream, sink.cells, cells,
                  sink.nan_scan);
  } else {
    return cudaSuccess;
  }
}

}  // namespace contend::detail
