// The mistakes that users' kernels make.
#include "own/barrier.cuh"
#include "own/histogram.cuh"
#include "own/mutex.cuh"
#include "own/reduce.cuh"
#include "own/scatter.cuh"

namespace {

using namespace contend::bench;
using Input = HistogramInput<u32>;

__global__ void count(const u32* keys, i64 n, u32* counts) {
  for (i64 i = thread_index(); i < n; i += thread_count()) atomicAdd(counts + keys[i], 1U);
}

template <class T>
__global__ void add_one(T* word) {
  *word += 1;
}

// Far longer than the test's time-out, and yet bounded.
__global__ void hang() {
  const u64 start = contend::detail::now_ns();
  while (contend::detail::now_ns() - start < 20'000'000'000) __nanosleep(1000);
}

void count_on(const Input& in, cudaStream_t stream) {
  cudaMemsetAsync(in.counts, 0, in.bins * sizeof(u32), stream);
  count<<<in.sm_count, 256, 0, stream>>>(in.keys, in.n, in.counts);
}

void count_and_touch(const Input& in, u32* word) {
  count_on(in, in.stream);
  add_one<<<1, 1, 0, in.stream>>>(word);
}

const Added mistakes[] = {
    add_histogram("bad_bin", [](const Input& in) { count_and_touch(in, in.counts + 17); }),
    add_histogram("bad_past", [](const Input& in) { count_and_touch(in, in.counts + in.bins); }),
    add_histogram("bad_before", [](const Input& in) { count_and_touch(in, in.counts - 1); }),
    add_histogram("bad_temp", [](const Input& in) { count_and_touch(in, in.temp<u32>(3) + 3); }),
    add_histogram("bad_uncleared",
                  [](const Input& in) {
                    count<<<in.sm_count, 256, 0, in.stream>>>(in.keys, in.n, in.counts);
                  }),
    add_histogram("bad_stream", [](const Input& in) { count_on(in, nullptr); }),
    add_histogram("bad_side_stream",
                  [](const Input& in) {
                    static cudaStream_t side = nullptr;
                    if (side == nullptr) cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
                    count_on(in, side);
                  }),
    add_histogram("bad_wait",
                  [](const Input& in) {
                    count_on(in, in.stream);
                    cudaStreamSynchronize(in.stream);
                  }),
    add_histogram(
        "bad_launch",
        [](const Input& in) { count<<<1, 4096, 0, in.stream>>>(in.keys, in.n, in.counts); }),
    add_histogram("bad_hang", [](const Input& in) { hang<<<1, 1, 0, in.stream>>>(); }),
    add_histogram("my_last", [](const Input& in) { count_on(in, in.stream); }),
    add_scatter("bad_cell",
                [](const ScatterInput<float>& in) { add_one<<<1, 1, 0, in.stream>>>(in.cells); }),
    add_reduce("bad_sum",
               [](const ReduceInput& in) {
                 cudaMemsetAsync(in.total, 0, sizeof(*in.total), in.stream);
                 add_one<<<1, 1, 0, in.stream>>>(&in.total->absolute);
               }),
};

struct NoLock {
  __device__ void lock() {}
  __device__ void unlock() {}
};

struct BlockBarrier {
  __device__ void sync() { __syncthreads(); }
};

const auto no_lock = add_mutex<NoLock>("bad_lock");
const auto no_barrier = add_barrier<BlockBarrier>("bad_barrier");

}  // namespace
