// What the front page's code takes for granted, so that test_snippets.py can compile it.
#pragma once
#include <contend/atomic_min_max.cuh>
#include <contend/block_accumulator.cuh>
#include <contend/block_reserve.cuh>
#include <contend/delegated_mutex.cuh>
#include <contend/fair_mutex.cuh>
#include <contend/histogram.cuh>
#include <contend/mutex.cuh>
#include <contend/scatter.cuh>
#include <contend/scatter_rows.cuh>
#include <contend/select.cuh>
#include <contend/warp.cuh>
#include <contend/work_queue.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/atomic>
#include <cuda/semaphore>

#pragma nv_diag_suppress 177  // a snippet may end with a result that it does not use

struct Keep {
  __device__ bool operator()(unsigned item) const { return item > 0; }
};

namespace host {
void* temp;
std::size_t bytes;
std::int64_t n, *count;
const unsigned *keys, *in, *seeds;
unsigned *counts, *out;
const float* values;
float* output;
int bins, cells, rows, width, batches;
Keep keep;
contend::queue_status* status;
cudaStream_t stream;
}  // namespace host

namespace gpu {
__device__ unsigned i, item, job, depth, colour;
__device__ unsigned *counts, *keys, *counters, *out, *count, *flags, *wanted, *row;
__device__ int key, bin, list, which, bytes_apart, amount, mine, column, rows, chunk;
__device__ int *offsets, *sizes, *lock, *counter, *word, *data, *seen;
__device__ float value, bound, x, y, z, mass;
__device__ float *output, *sums, *weights, *cell;
__device__ double own_sum, *total;
__device__ unsigned long long* pixel;
__device__ bool is_writer;
__device__ Keep keep;
__device__ contend::fixed_sum* totals;
__device__ contend::mutex* mutex;
__device__ contend::fair_mutex* locks;
__device__ contend::delegated_mutex<int>* delegated;
__device__ cuda::binary_semaphore<cuda::thread_scope_device>* semaphore;
__device__ cuda::atomic<int, cuda::thread_scope_device>* done;
__device__ void run(unsigned) {}
__device__ void add_left(int, int, int) {}
}  // namespace gpu
