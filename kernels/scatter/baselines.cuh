// Ways to add values to the cells of a matrix: where items come from, and how one is added.
#pragma once

#include "common/atomic.cuh"
#include "common/index.cuh"
#include "common/patience.cuh"
#include "common/word.cuh"
#include "contend/warp.cuh"

namespace contend::bench {

template <class Value>
struct Item {
  u32 key;
  Value value;
};

template <class Value>
struct StoredItems {
  const u32* keys;
  const Value* values;

  __device__ Item<Value> operator()(i64 i) const { return {keys[i], values[i]}; }
};

template <class Source, class Update>
__global__ void scatter_items(Source item_of, i64 first, i64 end, Update update) {
  if (const i64 i = first + thread_index(); i < end) update(i, item_of(i));
}

// One atomic per item. Hard to beat on spread-out keys; a hot cell takes one add every few clocks.
template <class Value>
struct AddAtomically {
  Value* cells;

  __device__ void operator()(i64, Item<Value> item) const {
    detail::atomic_add(cells + item.key, item.value);
  }
};

// A 16-bit atomicAdd is a compare-and-swap loop, but the hardware adds an aligned pair. So add a
// zero to the neighbour, as PyTorch does. A last cell with no neighbour takes the slow way.
template <class Half>
struct AddPaired {
  using Pair = std::conditional_t<std::is_same_v<Half, __half>, __half2, __nv_bfloat162>;
  Half* cells;  // at a multiple of four bytes
  u32 size;

  __device__ void operator()(i64, Item<Half> item) const {
    if ((item.key | 1) >= size) return detail::atomic_add(cells + item.key, item.value);
    const Half zero(0.0F);
    atomicAdd(reinterpret_cast<Pair*>(cells) + item.key / 2,
              item.key % 2 == 0 ? Pair(item.value, zero) : Pair(zero, item.value));
  }
};

// It wins where a warp holds few distinct keys.
template <class Value>
struct AddByWarp {
  Value* cells;

  __device__ void operator()(i64, Item<Value> item) const {
    warp_add(cells + item.key, item.value);
  }
};

// Integer adds commute exactly, so every run gives the same bits. The caller must know the range.
struct AddFixedPoint {
  static constexpr float kOne = 0x1p32F;  // leaves 31 bits for the sum's whole part
  u64* sums;

  __device__ void operator()(i64, Item<float> item) const {
    atomicAdd(sums + item.key, static_cast<u64>(__float2ll_rn(item.value * kOne)));
  }
};

static __global__ void fixed_point_to_float(const u64* sums, i64 n, float* cells) {
  const i64 i = thread_index();
  if (i < n) cells[i] = static_cast<float>(static_cast<i64>(sums[i])) / AddFixedPoint::kOne;
}

// A compare-and-swap loop can make any operation atomic. Under contention, all but one of the
// simultaneous attempts fail.
template <class Value>
struct AddByCasLoop {
  Value* cells;
  SpinLimit limit;

  __device__ void operator()(i64, Item<Value> item) const {
    using Word = WordOf<Value>;
    Word* word = reinterpret_cast<Word*>(cells + item.key);
    Word seen = __ldcg(word);  // only a first guess
    spin_until(limit, [&] {
      const Word assumed = seen;
      seen = atomicCAS(word, assumed, same_bits<Word>(same_bits<Value>(assumed) + item.value));
      return seen == assumed;
    });
  }
};

// A plain add under one lock per cell. It takes four round trips to memory, whereas an atomic add
// is sent one way, with no reply to wait for.
template <class Value>
struct AddUnderLock {
  Value* cells;
  u32* locks;
  SpinLimit limit;

  __device__ void operator()(i64, Item<Value> item) const {
    spin_until(limit, [&] {
      return try_under_lock(locks[item.key], [&] { cells[item.key] += item.value; });
    });
  }
};

// A minimum or maximum, by one of the ways in common/keep.cuh.
template <class Value, class Keep>
struct KeepInCell {
  Value* cells;

  __device__ void operator()(i64, Item<Value> item) const { Keep{}(cells + item.key, item.value); }
};

// The first of two passes: leaves the items for a device-wide call.
template <class Value>
struct WriteOut {
  u32* keys;
  Value* values;

  __device__ void operator()(i64 i, Item<Value> item) const {
    keys[i] = item.key;
    values[i] = item.value;
  }
};

}  // namespace contend::bench
