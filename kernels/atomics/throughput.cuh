// Many threads add 1 to shared cells, in several address patterns. Every cell gets the same number
// of adds, except with HotAmongShuffled.
#pragma once

#include "atomics/operations.cuh"
#include "common/index.cuh"
#include "contend/warp.cuh"

namespace contend::bench {

// Operation i goes to this word. Each pass over 2^bits operations touches every cell once.
struct Coalesced {
  int bits;
  __device__ u32 operator()(u32 i) const { return i & ((1U << bits) - 1); }
};

struct Shuffled {
  int bits;
  __device__ u32 operator()(u32 i) const { return shuffle_bits(i, bits); }
};

// 2^run_bits neighbouring lanes share each shuffled word.
struct ShuffledRuns {
  int bits;
  int run_bits;
  __device__ u32 operator()(u32 i) const { return shuffle_bits(i >> run_bits, bits); }
};

// Walks through the cells in steps of 2^step_bits words, and starts again one word further on.
struct Stepped {
  int bits;
  int step_bits;
  __device__ u32 operator()(u32 i) const {
    const u32 mask = (1U << bits) - 1;
    return (i << step_bits & mask) | (i & mask) >> (bits - step_bits);
  }
};

// Cell 0 also takes the adds of every cell whose index is a multiple of `one_in`, a power of two.
struct HotAmongShuffled {
  int bits;
  u32 one_in;
  __device__ u32 operator()(u32 i) const {
    const u32 cell = shuffle_bits(i, bits);
    return (cell & (one_in - 1)) == 0 ? 0 : cell;
  }
};

// The first of four words that `Address` takes for one cell.
template <class Address>
struct Fours {
  Address cell_of;
  __device__ u32 operator()(u32 i) const { return 4 * cell_of(i); }
};

// The compiler sees that every lane has this address, and merges a warp's integer adds into one.
struct VisiblyUniform {
  __device__ u32 operator()(u32) const { return 0; }
};

// 2^bits cells, `stride` words apart. 2^neighbours_bits neighbouring threads share a cell.
struct Strided {
  int bits;
  int neighbours_bits;
  u32 stride;
  __device__ u32 operator()(u32 i) const {
    return (i >> neighbours_bits & ((1U << bits) - 1)) * stride;
  }
};

// Each returns what it read, or 0. The atomics are relaxed at device scope.
struct AddAndForget {
  template <class T>
  __device__ u32 operator()(T* cell, T value) const {
    return atomicAdd(cell, value), 0;
  }
};

struct AddAndRead {
  template <class T>
  __device__ u32 operator()(T* cell, T value) const {
    return static_cast<u32>(atomicAdd(cell, value));
  }
};

struct AddToFour {
  __device__ u32 operator()([[maybe_unused]] float* cell, [[maybe_unused]] float value) const {
#if __CUDA_ARCH__ >= 900
    atomicAdd(reinterpret_cast<float4*>(cell), {value, value, value, value});
#endif
    return 0;
  }
};

struct AddOneByRetrying {
  __device__ u32 operator()(u32* cell, u32) const { return add_by_cas_loop(cell), 0; }
};

struct AddByHand {
  template <class T>
  __device__ u32 operator()(T* cell, T value) const {
    return warp_add(cell, value), 0;
  }
};

struct PlainStore {
  template <class T>
  __device__ u32 operator()(T* cell, T value) const {
    return *cell = value, 0;
  }
};

// Bypasses the L1 cache, as an atomic does.
struct PlainLoad {
  template <class T>
  __device__ u32 operator()(T* cell, T) const {
    return static_cast<u32>(__ldcg(cell));
  }
};

template <class Operation>
constexpr bool kReads =
    std::is_same_v<Operation, AddAndRead> || std::is_same_v<Operation, PlainLoad>;

constexpr int kUpdateThreads = 256;
constexpr int kUpdatesPerThread = 16;
constexpr int kBlockUpdates = kUpdateThreads * kUpdatesPerThread;

// What a warp has read goes to its word of `sums`.
template <class Operation, class T, class Address>
__global__ void update_cells(T* cells, T value, Address cell_of, u32* sums, u32 first_update) {
  const u32 first = first_update + blockIdx.x * kBlockUpdates + threadIdx.x;
  u32 sum = 0;
#pragma unroll
  for (int i = 0; i < kUpdatesPerThread; ++i)
    sum += Operation{}(cells + cell_of(first + i * kUpdateThreads), value);
  if constexpr (kReads<Operation>) {
    sum = detail::warp_sum(sum);
    if (detail::lane_id() == 0) sums[thread_index() / detail::kWarp] = sum;
  }
}

constexpr int kSharedCells = 1024;
constexpr int kSharedBlockUpdates = 64 * kBlockUpdates;  // so many that the flush costs little

// The same on a block's own copy of the cells, which it then adds to `cells`.
template <class Operation, class T>
__global__ void update_copy(T* cells, ShuffledRuns cell_of) {
  __shared__ T copy[kSharedCells];
  for (int i = threadIdx.x; i < kSharedCells; i += kUpdateThreads) copy[i] = 0;
  __syncthreads();
  for (u32 i = threadIdx.x; i < kSharedBlockUpdates; i += kUpdateThreads)
    Operation{}(copy + cell_of(i), T{1});
  __syncthreads();
  for (int i = threadIdx.x; i < kSharedCells; i += kUpdateThreads) atomicAdd(cells + i, copy[i]);
}

// From sm_90, one thread can have a whole array in shared memory added to global memory.
template <class T>
__global__ void add_in_bulk([[maybe_unused]] T* cells, [[maybe_unused]] Coalesced cell_of) {
#if __CUDA_ARCH__ >= 900
  __shared__ alignas(16) T ones[kBlockUpdates];
  for (int i = threadIdx.x; i < kBlockUpdates; i += blockDim.x) ones[i] = 1;
  asm volatile("fence.proxy.async;" ::: "memory");  // the bulk copy must see those stores
  __syncthreads();
  if (threadIdx.x != 0) return;
  const std::size_t to = __cvta_generic_to_global(cells + cell_of(blockIdx.x * kBlockUpdates));
  const auto from = static_cast<u32>(__cvta_generic_to_shared(ones));
  if constexpr (std::is_integral_v<T>) {
    asm volatile(
        "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%0], [%1], %2;" ::"l"(to),
        "r"(from), "n"(sizeof(ones))
        : "memory");
  } else {
    asm volatile(
        "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], %2;" ::"l"(to),
        "r"(from), "n"(sizeof(ones))
        : "memory");
  }
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
#endif
}

}  // namespace contend::bench
