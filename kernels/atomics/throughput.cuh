// Many threads add 1 to shared cells, in several address patterns. Every cell gets the same number
// of adds.
#pragma once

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
