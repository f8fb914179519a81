// Runs tasks that spawn tasks, in one launch.
#pragma once

#include <type_traits>

#include "contend/detail/core/storage.cuh"
#include "contend/detail/launch.cuh"
#include "contend/detail/rounding.cuh"
#include "contend/detail/waiting/batch_ring.cuh"
#include "contend/detail/waiting/green_context.cuh"

namespace contend {

template <class Task>
class work_queue;

namespace detail {

constexpr int kQueueThreads = 256;

struct Nothing {
  __device__ void operator()() const {}
};

// Without the 1, the compiler spills registers to fit more blocks on an SM than the queue uses.
template <class Task, class Body, class Finish>
CONTEND_HIDDEN __global__ void __launch_bounds__(kQueueThreads, 1)
    work_off(BatchRing<Task> ring, const Task* seeds, std::int64_t n, Body body, Finish finish) {
  __shared__ typename work_queue<Task>::Pile piles[kQueueThreads / kWarp];
  work_queue<Task>(ring, piles[threadIdx.x / kWarp]).work(seeds, n, body);
  finish();
}

}  // namespace detail

// A warp runs what it pushes itself, with no global traffic, and gives away what is too much for
// it in batches of 32.
//
// Progress: every pushed task runs once, in no fixed order, unless the status is `full`. A task
// must not wait for another. Warps may idle for any time while each warp's 32 tasks end within
// CONTEND_WAIT_LIMIT_MS. If the tasks stop for ten times that, the kernel stops with a message.
// Memory order: what a task wrote before push(t) is visible to t.
template <class Task>
class work_queue {
  static_assert(std::is_trivially_copyable_v<Task> && sizeof(Task) <= 16,
                "a task is at most 16 plain bytes; point to the rest");

 public:
  // Calls `body(task, queue)` for each of the `n` seeds and for each task pushed since, and sets
  // *status, in device memory. `batches`, from 8 to 2^30, is the queue's capacity in batches of
  // 1 to 32 tasks. At most 2^31 batches may pass through it in one call. Each thread calls
  // `finish()` as it leaves, which is not ordered after other warps' writes. With `temp` null it
  // only sets `temp_bytes`.
  //
  // It is one cooperative launch on the SMs that `stream` may use, so a running kernel must not
  // wait for it. `temp_bytes` does not depend on the stream. Returns cudaErrorInvalidValue for a
  // negative `n`, `batches` out of range, too little storage, or a null pointer that it needs. Any
  // other error is the CUDA runtime's.
  template <class Body, class Finish = detail::Nothing>
  CONTEND_HIDDEN static cudaError_t run(void* temp, std::size_t& temp_bytes, const Task* seeds,
                                        std::int64_t n, std::int64_t batches, queue_status* status,
                                        Body body, cudaStream_t stream = nullptr,
                                        Finish finish = {}) {
    using namespace detail;
    if (n < 0 || batches < kPileSize / kWarp || batches > 1 << 30) return cudaErrorInvalidValue;
    const auto kernel = work_off<Task, Body, Finish>;
    Device device;
    Grid grid{0, kQueueThreads, 0, Start::cooperative};
    CONTEND_TRY(current_device(device));
    CONTEND_TRY(fill_device(kernel, /*sm_count=*/1, grid));
    const std::int64_t blocks_per_sm = std::min<std::int64_t>(grid.blocks, kBlocksPerSm);
    const std::int64_t most_blocks = blocks_per_sm * device.sm_count;

    constexpr int kSignalsPerLine = 128 / sizeof(Signal);  // `ends` has the first line
    const std::int64_t signals = kSignalsPerLine + 2 * most_blocks + batches;
    Storage storage(temp, temp_bytes);
    Signal* first = storage.take<Signal>(signals);
    const BatchRing<Task> ring{reinterpret_cast<unsigned long long*>(first),
                               first + kSignalsPerLine,
                               first + kSignalsPerLine + most_blocks + batches,
                               first + kSignalsPerLine + most_blocks,
                               storage.take<Task>(batches * kWarp),
                               static_cast<unsigned>(batches),
                               status};
    return storage.then([&] {
      if (status == nullptr || (n > 0 && seeds == nullptr)) return cudaErrorInvalidValue;
      CONTEND_TRY(cudaMemsetAsync(first, 0, signals * sizeof(Signal), stream));
      CONTEND_TRY(cudaMemsetAsync(status, 0, sizeof(queue_status), stream));
      grid.blocks = blocks_per_sm * usable_sms(device, stream);
      return launch(kernel, grid, stream, ring, seeds, n, body, finish);
    });
  }

  // From inside a task, under any divergence, any number of times.
  __device__ void push(const Task& task) const {
    using namespace detail;
    const unsigned lanes = __activemask();
    int start = rank_in(lanes) == 0 ? atomicAdd(&pile_.size, __popc(lanes)) : 0;
    const int index = __shfl_sync(lanes, start, first_lane(lanes)) + rank_in(lanes);
    const unsigned spilling = __ballot_sync(lanes, index >= kPileSize);
    if (index < kPileSize) {
      pile_.tasks()[index] = task;
    } else {
      ring_.give(spilling, __popc(spilling), [&](int) { return task; });
    }
  }

 private:
  template <class T, class Body, class Finish>
  friend __global__ void detail::work_off(detail::BatchRing<T>, const T*, std::int64_t, Body,
                                          Finish);

  // More warps hide more of a task's latency, and more idle ones poll.
  static constexpr int kBlocksPerSm = 4;
  // A step that pushes more than this gives the rest away as it goes, in smaller batches.
  static constexpr int kPileSize = 256;

  // While others have work enough, giving more only costs atomics. A warp that has seen so keeps
  // this many more tasks, for this many steps.
  static constexpr int kHoardTasks = 96;
  static constexpr int kHoardSteps = 4;

  // What a warp has pushed and not yet run or given away.
  struct Pile {
    int size;
    alignas(Task) unsigned char bytes[kPileSize * sizeof(Task)];
    __device__ Task* tasks() { return reinterpret_cast<Task*>(bytes); }
  };

  __device__ work_queue(const detail::BatchRing<Task>& ring, Pile& pile)
      : ring_(ring), pile_(pile) {}

  template <class Body>
  __device__ void work(const Task* seeds, std::int64_t n, Body& body) {
    using namespace detail;
    const int lane = threadIdx.x % kWarp;
    // Neighbouring batches of seeds go to different blocks.
    std::int64_t seed = (std::int64_t{threadIdx.x / kWarp} * gridDim.x + blockIdx.x) * kWarp;
    if (lane == 0) pile_.size = 0;
    for (unsigned steps = 1;; ++steps) {
      Task task;
      int count = take_from_pile(task);
      ring_.show_progress(steps);
      if (count == 0 && seed < n) {
        count = static_cast<int>(min(n - seed, std::int64_t{kWarp}));
        if (lane < count) task = seeds[seed + lane];
        seed += std::int64_t{gridDim.x} * blockDim.x;
      }
      if (count == 0) {
        bool backlog = false;
        count = ring_.take(task, backlog);
        steps_to_hoard_ = backlog ? kHoardSteps : 0;
      }
      if (count == 0) return;
      if (lane < count) body(task, *this);
    }
  }

  // Takes the oldest 32, gives away whole batches of the rest, and moves what remains to the front.
  __device__ int take_from_pile(Task& own) {
    using namespace detail;
    const int lane = threadIdx.x % kWarp;
    __syncwarp();
    const int size = min(pile_.size, kPileSize);
    const int count = min(size, kWarp);
    const int hoard = steps_to_hoard_ > 0 ? kHoardTasks : 0;
    const int surplus = max(size - count - hoard, 0) / kWarp * kWarp;
    const int remaining = size - count - surplus;
    steps_to_hoard_ -= steps_to_hoard_ > 0;
    Task* tasks = pile_.tasks();
    if (lane < count) own = tasks[lane];
    if (surplus > 0 && ring_.give(kAllLanes, surplus, [&](int i) { return tasks[kWarp + i]; })) {
      steps_to_hoard_ = kHoardSteps;
    }
    for (int first = 0; first < remaining; first += kWarp) {
      __syncwarp();
      if (first + lane < remaining) tasks[first + lane] = tasks[size - remaining + first + lane];
    }
    __syncwarp();
    if (lane == 0) pile_.size = remaining;
    __syncwarp();
    return count;
  }

  const detail::BatchRing<Task>& ring_;
  Pile& pile_;
  int steps_to_hoard_ = 0;
};

}  // namespace contend
