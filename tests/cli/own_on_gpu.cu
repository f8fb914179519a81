// A right strategy for each view that the examples do not show.
#include <cuda_fp16.h>

#include <cub/device/device_select.cuh>
#include <cuda/atomic>

#include "own/barrier.cuh"
#include "own/histogram.cuh"
#include "own/reduce.cuh"
#include "own/scatter.cuh"
#include "own/select.cuh"

namespace {

using namespace contend::bench;

template <class Key>
__global__ void count_any(const Key* keys, i64 n, u32* counts) {
  for (i64 i = thread_index(); i < n; i += thread_count()) atomicAdd(counts + keys[i], 1U);
}

const auto bytes = add_histogram<u8, u32>("my_bytes", [](const auto& in) {
  cudaMemsetAsync(in.counts, 0, in.bins * sizeof(u32), in.stream);
  count_any<<<in.sm_count, 256, 0, in.stream>>>(in.keys, in.n, in.counts);
});

template <class Value>
__global__ void add_any(const u32* keys, const Value* values, i64 n, Value* cells) {
  for (i64 i = thread_index(); i < n; i += thread_count()) atomicAdd(cells + keys[i], values[i]);
}

const auto types = add_scatter<float, __half, int>("my_types", [](const auto& in) {
  add_any<<<in.sm_count, 256, 0, in.stream>>>(in.keys, in.values, in.n, in.cells);
});

__global__ void append(SelectInput in) {
  for (i64 i = thread_index(); i < in.n; i += thread_count()) {
    if (in.keep(in.items[i])) in.output[atomicAdd(in.count, 1ULL)] = in.items[i];
  }
}

void append_all(const SelectInput& in) {
  cudaMemsetAsync(in.count, 0, sizeof(*in.count), in.stream);
  append<<<in.sm_count, 256, 0, in.stream>>>(in);
}

const auto any_order = add_select("my_append", append_all);
const auto no_order = add_ordered_select("bad_order", append_all);

const auto ordered = add_ordered_select("my_scan", [](const SelectInput& in) {
  std::size_t size = 0;
  cub::DeviceSelect::If(nullptr, size, in.items, in.output, in.count, in.n, in.keep, in.stream);
  cub::DeviceSelect::If(in.temp(size), size, in.items, in.output, in.count, in.n, in.keep,
                        in.stream);
});

__global__ void add_errors(ReduceInput in) {
  Figures own{};
  for (i64 i = thread_index(); i < in.n; i += thread_count())
    own = own + Figures{fabs(double{in.errors[i]}), double{in.errors[i]} * in.errors[i], 1};
  atomicAdd(&in.total->absolute, own.absolute);
  atomicAdd(&in.total->squared, own.squared);
  atomicAdd(&in.total->count, own.count);
}

const auto sums = add_reduce("my_sums", [](const ReduceInput& in) {
  cudaMemsetAsync(in.total, 0, sizeof(*in.total), in.stream);
  add_errors<<<8, 256, 0, in.stream>>>(in);
});

struct CountingBarrier {
  cuda::atomic<u32, cuda::thread_scope_device> arrived{0};

  __device__ void sync(u32 step) {
    __syncthreads();
    if (threadIdx.x == 0) {
      arrived.fetch_add(1, cuda::memory_order_release);
      // Bounded, like every spin of the tests.
      for (int polls = 0; polls < 1 << 20; ++polls) {
        if (arrived.load(cuda::memory_order_acquire) >= step * gridDim.x) break;
      }
    }
    __syncthreads();
  }
};

const auto barrier = add_barrier<CountingBarrier>("my_barrier");

}  // namespace
