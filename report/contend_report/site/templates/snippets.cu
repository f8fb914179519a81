// The code that the front page shows. A part runs from "snippet NAME" to the next part, to "end" or
// to the end of its function. The lines around it only give it what it needs to compile.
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

struct Keep {
  __device__ bool operator()(unsigned item) const { return item > 0; }
};

void count_keys(const unsigned* keys, std::int64_t n, unsigned* counts, int bins,
                cudaStream_t stream) {
  // snippet histogram
  void* temp = nullptr;  // as in CUB, the first call only sets bytes
  std::size_t bytes = 0;
  contend::histogram(temp, bytes, keys, n, counts, bins, stream);
  cudaMallocAsync(&temp, bytes, stream);
  contend::histogram(temp, bytes, keys, n, counts, bins, stream);
  // snippet histogram_call
  contend::histogram(temp, bytes, keys, n, counts, bins, stream);
}

void add(void* temp, std::size_t bytes, const int* keys, const float* values, std::int64_t n,
         float* output, int cells, int rows, int width, cudaStream_t stream) {
  // snippet scatter_add
  // Call it first with temp = nullptr, to set bytes.
  contend::scatter_add(temp, bytes, keys, values, n, output, cells, stream);
  // snippet scatter_add_rows
  contend::scatter_add_rows(temp, bytes, keys, values, n, output, rows, width, stream);
}

void filter(void* temp, std::size_t bytes, const unsigned* in, std::int64_t n, unsigned* out,
            std::int64_t* count, Keep keep, cudaStream_t stream) {
  // snippet select_if
  contend::select_if(temp, bytes, in, n, out, count, keep, stream);
  // snippet select_if_stable
  contend::select_if<contend::order::stable>(temp, bytes, in, n, out, count, keep, stream);
}

__global__ void update(unsigned* counts, const unsigned* keys, float* output, unsigned key,
                       float value, float* total) {
  // snippet coalesced
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&counts[i], 1);        // coalesced
  atomicAdd(&counts[keys[i]], 1);  // random, if the keys are
  // snippet turns
  atomicAdd(&counts[i], 1);            // 4 spread turns for each warp
  atomicAdd(&counts[keys[i]], 1);      // 32 spread turns, if the keys are random and many
  atomicAdd(&counts[keys[i] % 8], 1);  // about 7 queued turns, since all are in one sector
  // snippet atomic_count
  atomicAdd(&counts[keys[i]], 1);
  // snippet atomic_add
  atomicAdd(&output[key], value);
  // snippet warp_add
  contend::warp_add(&output[key], value);  // lanes with the same key sum their values first
  // snippet atomic_sum
  atomicAdd(total, value);
}

__global__ void add_records(float* sums, int key, float x, float y, float z, float mass,
                            const int* offsets, const float* weights) {
  // snippet warp_add_array
  contend::warp_add(&sums[4 * key], {x, y, z, mass});
  // snippet warp_grouping
  contend::warp_grouping lanes;  // finds out once which lanes have the same key
  for (int i = 0; i < 27; ++i) {
    lanes.add(&sums[4 * (key + offsets[i])], {weights[i] * x, weights[i] * y, weights[i] * z});
  }
  // end
#if __CUDA_ARCH__ >= 900
  // snippet vector_add
  atomicAdd(reinterpret_cast<float4*>(sums) + key, float4{x, y, z, mass});
  // end
#endif
}

__global__ void add_in_shared(float* output, int bin, float value) {
  __shared__ float copy[256];
  // snippet shared_add
  atomicAdd(&copy[bin], value);  // afterwards, add the copy to the output
  // snippet accumulator
  __shared__ float cells[256];
  contend::block_accumulator sums(cells, 256);
  sums.add(bin, value);  // for many values
  sums.flush(output);
}

__global__ void add_in_fixed_point(contend::fixed_sum* totals, int bin, float value, float bound) {
  // snippet fixed_point
  __shared__ contend::fixed_sum cells[256];
  contend::block_accumulator sums(cells, 256, contend::fixed_point(bound));
  sums.add(bin, value);  // for many values, none of them beyond the bound
  sums.flush(totals);    // read them with contend::fixed_point(bound).value_of(totals[bin])
}

__global__ void take_slots(int* sizes, int list, int* slots) {
  // snippet atomic_slot
  int slot = atomicAdd(&sizes[list], 1);
  // end
  slots[0] = slot;
}

__global__ void take_by_warp(int* sizes, int list, int* slots) {
  // snippet warp_reserve
  int slot = contend::warp_reserve(&sizes[list]);
  // end
  slots[0] = slot;
}

__global__ void take_by_block(int* sizes, int list, int* slots) {
  // snippet block_reserve
  int slot = contend::block_reserve(&sizes[list]);  // every thread of the block calls it
  // end
  slots[0] = slot;
}

__global__ void keep_maximum(float* cell, float value) {
  // snippet fetch_max
  cuda::atomic_ref<float, cuda::thread_scope_device> maximum(*cell);
  maximum.fetch_max(value, cuda::memory_order_relaxed);
  // snippet atomic_max
  contend::atomic_max(cell, value);
  // snippet max_of_bits
  if (signbit(value)) {  // negative floats compare in reverse
    atomicMin(reinterpret_cast<unsigned*>(cell), __float_as_uint(value));
  } else {
    atomicMax(reinterpret_cast<int*>(cell), __float_as_int(value));
  }
}

__global__ void count_apart(unsigned* counters, int which, int bytes_apart) {
  // snippet padded_counters
  atomicAdd(&counters[which * (bytes_apart / sizeof(unsigned))], 1);
}

__global__ void append(unsigned item, Keep keep, unsigned* out, unsigned* count) {
  // snippet atomic_append
  if (keep(item)) out[atomicAdd(count, 1)] = item;
  // snippet block_append
  __shared__ unsigned kept, start;
  if (threadIdx.x == 0) kept = 0;
  __syncthreads();
  const unsigned place = keep(item) ? atomicAdd(&kept, 1) : 0;
  __syncthreads();
  if (threadIdx.x == 0 && kept > 0) start = atomicAdd(count, kept);
  __syncthreads();
  if (keep(item)) out[start + place] = item;
}

__global__ void sum(double own_sum, double* total) {
  // snippet block_sum
  using Reduce = cub::BlockReduce<double, 512>;
  __shared__ Reduce::TempStorage storage;
  const double block_sum = Reduce(storage).Sum(own_sum);  // own_sum covers many items
  if (threadIdx.x == 0) atomicAdd(total, block_sum);
}

__global__ void spin(int* lock, int* counter) {
  // snippet try_in_loop
  for (volatile bool done = false; !done;) {  // volatile keeps the work in the loop
    if (atomicCAS(lock, 0, 1) == 0) {
      __threadfence();
      ++*counter;
      __threadfence();
      atomicExch(lock, 0);
      done = true;
    }
  }
}

__global__ void spin_with_orders(int* word, int* counter) {
  // snippet exchange_in_loop
  cuda::atomic_ref<int, cuda::thread_scope_device> lock(*word);
  for (volatile bool done = false; !done;) {
    if (lock.exchange(1, cuda::memory_order_acquire) == 0) {
      ++*counter;
      lock.store(0, cuda::memory_order_release);
      done = true;
    }
  }
}

__global__ void lock(contend::mutex* mutex, contend::delegated_mutex<int>* delegated,
                     cuda::binary_semaphore<cuda::thread_scope_device>* semaphore, int* counter,
                     int amount) {
  // snippet with_lock
  mutex->with_lock([&] { *counter += amount; });
  // snippet delegated_mutex
  // A contend::delegated_mutex<int> in global memory, all zeros at first.
  delegated->run(amount, [=](int each) { *counter += each; });
  // snippet try_acquire
  for (volatile bool done = false; !done;) {
    if (semaphore->try_acquire()) {
      *counter += amount;
      semaphore->release();
      done = true;
    }
  }
}

__global__ void lock_one_of_many(contend::fair_mutex* locks, int* counters, int which) {
  // snippet fair_mutex
  locks[which].lock();  // an array of contend::fair_mutex, all zeros at first
  ++counters[which];
  locks[which].unlock();
}

__global__ void order(int* word, int* data, int* seen, int value, bool is_writer) {
  // snippet release_acquire
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(*word);
  if (is_writer) {
    *data = value;
    flag.store(1, cuda::memory_order_release);
  } else if (flag.load(cuda::memory_order_acquire) == 1) {
    *seen = *data;
  }
  // end
  cuda::atomic_ref<int, cuda::thread_scope_device> mine(word[1]), theirs(word[2]);
  // snippet store_then_load
  mine.store(1, cuda::memory_order_relaxed);
  __threadfence();
  const bool alone = theirs.load(cuda::memory_order_relaxed) == 0;
  // end
  *seen = alone;
}

__global__ void draw(unsigned long long* pixel, unsigned depth, unsigned colour) {
  // snippet packed_min
  atomicMin(pixel, static_cast<unsigned long long>(depth) << 32 | colour);
  // snippet look_then_min
  const auto packed = static_cast<unsigned long long>(depth) << 32 | colour;
  cuda::atomic_ref<unsigned long long, cuda::thread_scope_device> nearest(*pixel);
  if (packed < nearest.load(cuda::memory_order_relaxed)) atomicMin(pixel, packed);
}

__device__ void run(unsigned job) {}

__global__ void claim_first(unsigned* flags, unsigned job) {
  // snippet claim_first
  cuda::atomic_ref<unsigned, cuda::thread_scope_device> flag(flags[job]);
  if (flag.load(cuda::memory_order_relaxed) == 0 && atomicCAS(&flags[job], 0, 1) == 0) run(job);
}

__global__ void claim_in_block(unsigned* flags, unsigned job) {
  __shared__ unsigned wanted[1024];
  for (unsigned slot = threadIdx.x; slot < 1024; slot += blockDim.x) wanted[slot] = ~0U;
  __syncthreads();
  // snippet claim_in_block
  // wanted has 1,024 words in shared memory, which start as ~0.
  if (atomicExch(&wanted[job % 1024], job) == job) return;
  cuda::atomic_ref<unsigned, cuda::thread_scope_device> flag(flags[job]);
  if (flag.load(cuda::memory_order_relaxed) == 0 && atomicCAS(&flags[job], 0, 1) == 0) run(job);
}

__global__ void scan(unsigned* row) {
  // snippet scan
  using Scan = cub::BlockScan<unsigned, 256>;  // one thread per column
  __shared__ Scan::TempStorage storage;
  Scan(storage).InclusiveSum(row[threadIdx.x], row[threadIdx.x]);
}

__global__ void wait(int* word, int mine) {
  // snippet pass_token
  cuda::atomic_ref<int, cuda::thread_scope_device> turn(*word);
  while (turn.load(cuda::memory_order_acquire) != mine) continue;
  run(mine);
  turn.store(mine + 1, cuda::memory_order_release);
}

__device__ void add_left(int column, int begin, int end) {}

__global__ void pipeline(cuda::atomic<int, cuda::thread_scope_device>* done, int rows, int chunk) {
  const int column = blockIdx.x;
  // snippet pipeline
  // One block per column, in a cooperative launch so that all of them run.
  for (int end = chunk; end <= rows; end += chunk) {
    if (threadIdx.x == 0 && column > 0)
      while (done[column - 1].load(cuda::memory_order_acquire) < end) continue;
    __syncthreads();
    add_left(column, end - chunk, end);
    __syncthreads();
    if (threadIdx.x == 0) done[column].store(end, cuda::memory_order_release);
  }
}

// snippet polite_wait
struct alignas(128) Flag {  // a cache line of its own
  cuda::atomic<int, cuda::thread_scope_device> ready;
  __device__ void wait() const {
    while (ready.load(cuda::memory_order_acquire) == 0) __nanosleep(4000);
  }
};
// end

// snippet work_queue
using Queue = contend::work_queue<unsigned>;
struct Visit {
  __device__ void operator()(unsigned task, const Queue& queue) const {
    if (task > 0) queue.push(task - 1);  // a task may push any number of others
  }
};
// end

void run_tasks(void* temp, std::size_t bytes, const unsigned* seeds, std::int64_t n, int batches,
               contend::queue_status* status, cudaStream_t stream) {
  // snippet work_queue_run
  Queue::run(temp, bytes, seeds, n, batches, status, Visit{}, stream);
}
