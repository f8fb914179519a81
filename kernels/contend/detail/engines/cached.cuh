// Scatter-add through a cache of hot keys, with runs merged.
#pragma once

#include "contend/detail/add.cuh"
#include "contend/detail/core/bins.cuh"
#include "contend/detail/engines/hot_cache.cuh"
#include "contend/detail/engines/runs.cuh"
#include "contend/detail/engines/short_input.cuh"
#include "contend/detail/engines/slices.cuh"
#include "contend/detail/read.cuh"

namespace contend::detail {

constexpr int kScatterRows = 2;  // in flight, of keys and of values each

template <class Key, class Value>
constexpr int kScatterPerLoad = sizeof(Key) == 8 || sizeof(Value) == 8 ? 2 : 4;

template <class Cell>
struct SpillSum {
  Cell* output;
  __device__ void operator()(unsigned cell, SumOf<Cell> sum) const {
    atomic_add(output + cell, sum);
  }
};

template <class Key, class Value, class Rule>
struct ItemsToAdd {
  struct Item {
    Key key;
    Value value;
  };

  const Key* keys;
  const Value* values;
  Rule cell_of;

  __device__ Item load(unsigned i) const { return {keys[i], values[i]}; }
  __device__ unsigned key_of(Item item) const { return cell_of(item.key); }
  __device__ static SumOf<Value> amount_of(Item item) { return to_sum(item.value); }
};

// Keys and values can be misaligned differently, so each has its own choice of load.
template <int N, class T>
__device__ Vector<T, N> load_any(const T* items) {
  if (misalignment<N>(items) == 0) return load_once<N>(items);
  Vector<T, N> vector;
#pragma unroll
  for (int i = 0; i < N; ++i) vector.items[i] = items[i];
  return vector;
}

template <class Key, class Value, class Rule, class Cell>
__device__ void add_through_cache(const Key* keys, const Value* values, std::int64_t n,
                                  Rule cell_of, Cell* output, int slot_bits) {
  using Sum = SumOf<Value>;
  constexpr int N = kScatterPerLoad<Key, Value>;
  constexpr int kRow = kWarp * N;
  constexpr int kChunk = kRow * kScatterRows;
  const HotCache<Sum, SpillSum<Cell>> cache(slot_bits, cell_of.bins, {output});
  const std::int64_t thread = blockIdx.x * std::int64_t{blockDim.x} + threadIdx.x;
  const std::int64_t threads = std::int64_t{gridDim.x} * blockDim.x;
  const std::int64_t body = n / kChunk * kChunk;

  for (std::int64_t at = thread / kWarp * kChunk; at < body; at += threads / kWarp * kChunk) {
    Vector<Key, N> key_rows[kScatterRows];
    Vector<Value, N> value_rows[kScatterRows];
#pragma unroll
    for (int row = 0; row < kScatterRows; ++row) {
      const std::int64_t first = at + row * kRow + threadIdx.x % kWarp * N;
      key_rows[row] = load_any<N>(keys + first);
      value_rows[row] = load_any<N>(values + first);
    }
    bool uses_spares = false;
#pragma unroll
    for (int row = 0; row < kScatterRows; ++row) {
      unsigned cells[N];
      Sum amounts[N];
#pragma unroll
      for (int i = 0; i < N; ++i) {
        cells[i] = cell_of(key_rows[row].items[i]);
        amounts[i] = to_sum(value_rows[row].items[i]);
      }
      if (row == 0) uses_spares = cache.needs_spares(cells, cell_of.bins);
      const unsigned live = merge_runs(cells, amounts);
      if (uses_spares) {
        cache.template add_each<true>(cells, amounts, live, cell_of.bins);
      } else {
        cache.template add_each<false>(cells, amounts, live, cell_of.bins);
      }
    }
  }
  for (std::int64_t i = body + thread; i < n; i += threads) {
    const unsigned cell = cell_of(keys[i]);
    if (cell < cell_of.bins) cache.add(cell, to_sum(values[i]));
  }
  cache.flush();
}

template <class Key, class Value, class Rule, class Cell>
CONTEND_HIDDEN __global__ void __launch_bounds__(kCacheThreads, 1)
    scatter_through_cache(const Key* keys, const Value* values, std::int64_t n, Rule cell_of,
                          Cell* output, int slot_bits, Slicing slicing) {
  slicing.for_each(keys, n, cell_of, output, [&](const Slice<Rule>& slice) {
    add_through_cache(keys, values, n, slice, output + slice.first, slot_bits);
  });
}

template <class Key, class Value>
CachePlan plan_scatter_cache(std::int64_t n, const Device& device) {
  using Cache = HotCache<SumOf<Value>, SpillSum<Value>>;
  return plan_cache<Cache>(n, kScatterRows * kScatterPerLoad<Key, Value>, device);
}

template <class Key, class Value, class Rule, class Cell>
CONTEND_HIDDEN cudaError_t launch_scatter_cached(const Key* keys, const Value* values,
                                                 std::int64_t n, Rule cell_of, Cell* output,
                                                 const Device& device, cudaStream_t stream) {
  if (is_short(n, device)) {
    return launch_short<SumOf<Value>>(ItemsToAdd<Key, Value, Rule>{keys, values, cell_of}, n,
                                      cell_of.bins, SpillSum<Cell>{output}, Start::in_order, device,
                                      stream);
  }
  const auto [grid, slot_bits] = plan_scatter_cache<Key, Value>(n, device);
  return launch(scatter_through_cache<Key, Value, Rule, Cell>, grid, stream, keys, values, n,
                cell_of, output, slot_bits,
                Slicing(n, sizeof(Key) + sizeof(Value), cell_of.bins, sizeof(Cell), device));
}

}  // namespace contend::detail
