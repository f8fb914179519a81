// Scatter-min and scatter-max behind three filters, each of which drops items that cannot win:
// 1. A warp keeps only the best item of a run of equal keys.
// 2. A block keeps the best item of each hot key in shared memory, and sends it at the end.
// 3. A thread reads a cell before it updates it. Of k values in random order, about ln k pass.
//
// Each block takes one contiguous share of the input. So values that ascend or descend reach a cell
// in mixed order, and a key that turns hot late is hot from the start for the later blocks.
#pragma once

#include "contend/detail/core/arguments.cuh"
#include "contend/detail/core/bins.cuh"
#include "contend/detail/core/min_max_order.cuh"
#include "contend/detail/launch.cuh"
#include "contend/detail/read.cuh"
#include "contend/detail/rounding.cuh"

namespace contend::detail::min_max {

constexpr int kThreads = 1024;
constexpr int kRows = 2;  // in flight, of keys and of values each

template <class Key, class Bits>
constexpr int kPerLoad = sizeof(Key) == 8 || sizeof(Bits) == 8 ? 2 : 4;

// Updates each cell that its item beats. All the reads come first, so that their latencies overlap.
// They may come from the L1 cache and be stale. Dropping an item that loses to an old value is the
// same as having applied it when the cell held that value.
template <class Order, int N>
__device__ void update_output(typename Order::Bits* output, const unsigned (&cells)[N],
                              const typename Order::Rank (&ranks)[N]) {
  typename Order::Bits seen[N];
#pragma unroll
  for (int i = 0; i < N; ++i) seen[i] = ranks[i] != 0 ? __ldca(output + cells[i]) : 0;
#pragma unroll
  for (int i = 0; i < N; ++i) {
    if (ranks[i] <= Order::rank_of(seen[i])) continue;
    if constexpr (sizeof(*output) == 2) {
      apply_by_swapping<Order>(output + cells[i], seen[i], ranks[i]);
    } else {
      Order::apply(output + cells[i], ranks[i]);
    }
  }
}

// Lives in shared memory. A slot goes to the first cell that asks for it, and a hot one asks early.
template <class Order>
class BestRanks {
 public:
  using Rank = typename Order::Rank;

  // The whole block calls it.
  __device__ void clear() {
    for (int slot = threadIdx.x; slot < kSlots; slot += kThreads) {
      cells_[slot] = kFree;
      ranks_[slot] = 0;
    }
    __syncthreads();
  }

  // Returns false if another cell has the slot. Relaxed: a slot's cell changes once, its rank only
  // rises, and only the barrier in flush() needs the result.
  __device__ bool take(unsigned cell, Rank rank) {
    const unsigned slot = slot_of(cell);
    unsigned owner = *static_cast<volatile unsigned*>(cells_ + slot);
    if (owner == kFree) owner = atomicCAS(cells_ + slot, kFree, cell);
    if (owner != cell && owner != kFree) return false;
    if (const Rank seen = *static_cast<volatile Rank*>(ranks_ + slot); rank > seen) {
      if constexpr (sizeof(Rank) == 4) {
        atomicMax(ranks_ + slot, rank);
      } else {
        apply_by_swapping<min_max::Order<Rank, Keep::max>>(ranks_ + slot, seen, rank);
      }
    }
    return true;
  }

  // The whole block calls it.
  __device__ void flush(typename Order::Bits* output) const {
    __syncthreads();
    unsigned cells[kSlots / kThreads];
    Rank ranks[kSlots / kThreads];
#pragma unroll
    for (int i = 0; i < kSlots / kThreads; ++i) {
      cells[i] = cells_[i * kThreads + threadIdx.x];
      ranks[i] = ranks_[i * kThreads + threadIdx.x];
    }
    update_output<Order>(output, cells, ranks);
  }

 private:
  // With 64-bit ranks, these fill the 48 KiB that every GPU gives a block.
  static constexpr int kSlotBits = 12;
  static constexpr int kSlots = 1 << kSlotBits;
  static constexpr unsigned kFree = 0xFFFFFFFFU;

  // Neighbours stay neighbours, so a small output is held whole. Each block hashes in its own way,
  // so two hot cells meet in few blocks.
  __device__ static unsigned slot_of(unsigned cell) {
    const unsigned multiplier = (2 * blockIdx.x + 1) * 0x9E3779B1U;
    return (cell + ((cell >> kSlotBits) * multiplier >> (32 - kSlotBits))) % kSlots;
  }

  Rank ranks_[kSlots];
  unsigned cells_[kSlots];
};

// Items [first, first + N) at any alignment, with zeros for those from `present` on.
template <int N, class T>
__device__ Vector<T, N> load_present(const T* items, std::int64_t first, int present) {
  if (present >= N && misalignment<N>(items) == 0) return load_once<N>(items + first);
  Vector<T, N> vector;
#pragma unroll
  for (int i = 0; i < N; ++i) vector.items[i] = i < present ? items[first + i] : T{};
  return vector;
}

// All 32 lanes call it, each with N consecutive items. Those that it drops get rank 0.
template <int N, class Rank>
__device__ void keep_best_of_runs(const unsigned* cells, Rank* ranks) {
#pragma unroll
  for (int i = 1; i < N; ++i) {
    if (cells[i] == cells[i - 1]) {
      ranks[i] = max(ranks[i], ranks[i - 1]);
      ranks[i - 1] = 0;
    }
  }
  // Matching is slow where all keys differ, so look for a run first.
  const unsigned last = cells[N - 1];
  const unsigned before = __shfl_up_sync(kAllLanes, last, 1);
  if (__any_sync(kAllLanes, lane_id() > 0 && before == last)) {
    ranks[N - 1] = best_at_first_peer(kAllLanes, __match_any_sync(kAllLanes, last), ranks[N - 1]);
  }
}

// `share` is the number of items per block, in whole chunks.
template <class Order, class Key, class Bits, class Rule>
CONTEND_HIDDEN __global__ void __launch_bounds__(kThreads)
    scatter_filtered(const Key* keys, const Bits* values, std::int64_t n, std::int64_t share,
                     Rule cell_of, Bits* output) {
  constexpr int N = kPerLoad<Key, Bits>;
  constexpr int kRow = kWarp * N;
  constexpr int kChunk = kRow * kRows;
  __shared__ BestRanks<Order> hot;
  hot.clear();

  const std::int64_t end = min(n, (blockIdx.x + 1) * share);
  for (std::int64_t at = blockIdx.x * share + threadIdx.x / kWarp * kChunk; at < end;
       at += kThreads / kWarp * kChunk) {
    const int in_chunk = static_cast<int>(min(end - at, std::int64_t{kChunk}));
    const auto offset = [](int row) { return row * kRow + lane_id() * N; };
    Vector<Key, N> key_rows[kRows];
    Vector<Bits, N> value_rows[kRows];
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      key_rows[row] = load_present<N>(keys, at + offset(row), in_chunk - offset(row));
      value_rows[row] = load_present<N>(values, at + offset(row), in_chunk - offset(row));
    }

    unsigned cells[kRows * N];
    typename Order::Rank ranks[kRows * N];
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
#pragma unroll
      for (int i = 0; i < N; ++i) {
        const unsigned cell = cell_of(key_rows[row].items[i]);
        const bool counts = offset(row) + i < in_chunk && cell < cell_of.bins;
        cells[row * N + i] = cell;
        ranks[row * N + i] = counts ? Order::rank_of(value_rows[row].items[i]) : 0;
      }
      keep_best_of_runs<N>(cells + row * N, ranks + row * N);
    }
#pragma unroll
    for (int i = 0; i < kRows * N; ++i) {
      if (ranks[i] != 0 && hot.take(cells[i], ranks[i])) ranks[i] = 0;
    }
    __syncwarp();  // only for speed: the lanes' reads go out together
    update_output<Order>(output, cells, ranks);
  }
  hot.flush(output);
}

// `cell_of` is like a KeyIsBin of `cells`.
template <Keep kKeep, class Key, class Value, class Rule>
CONTEND_HIDDEN cudaError_t scatter(void* temp, std::size_t& temp_bytes, const Key* keys,
                                   const Value* values, std::int64_t n, Value* output,
                                   std::int64_t cells, Rule cell_of, cudaStream_t stream) {
  static_assert(std::is_integral_v<Key>, "keys are integers");
  static_assert(kCanAdd<Value>,
                "values are 32- or 64-bit integers, float, double, __half or __nv_bfloat16");
  if (n < 0 || cells < 1 || cells > kMostBins) return cudaErrorInvalidValue;
  if (temp == nullptr) {
    temp_bytes = 1;
    return cudaSuccess;
  }
  if (n == 0) return cudaSuccess;
  if (temp_bytes < 1 || keys == nullptr || values == nullptr || output == nullptr ||
      overlap(output, cells, keys, n) || overlap(output, cells, values, n)) {
    return cudaErrorInvalidValue;
  }

  using Bits = typename Order<Value, kKeep>::Bits;
  constexpr std::int64_t kChunk = kWarp * kPerLoad<Key, Bits> * kRows;
  Device device;
  CONTEND_TRY(current_device(device));
  // One block per SM, unless that would leave a block less than one item per thread.
  const std::int64_t share =
      std::max<std::int64_t>(ceil_div(n, device.sm_count * kChunk) * kChunk, kThreads);
  return launch(scatter_filtered<Order<Value, kKeep>, Key, Bits, Rule>,
                {ceil_div(n, share), kThreads}, stream, keys, reinterpret_cast<const Bits*>(values),
                n, share, cell_of, reinterpret_cast<Bits*>(output));
}

}  // namespace contend::detail::min_max
