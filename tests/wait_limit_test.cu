// A wait may outlast the limit while things move. A deadlock stops the kernel, and names the wait.
#undef CONTEND_WAIT_LIMIT_MS
#define CONTEND_WAIT_LIMIT_MS 200

#include <cstdlib>

#include "contend/block_accumulator.cuh"
#include "contend/delegated_mutex.cuh"
#include "contend/fair_mutex.cuh"
#include "contend/grid_barrier.cuh"
#include "contend/mutex.cuh"
#include "contend/work_queue.cuh"
#include "library/buffer.cuh"

namespace contend::test {
namespace {

// The last of these sections waits for three times the limit.
constexpr int kSections = 32;
constexpr unsigned kSectionMs = 20;

__device__ void work_for(unsigned ms) {
  const std::uint64_t end = detail::now_ns() + ms * 1'000'000ULL;
  while (detail::now_ns() < end) __nanosleep(10'000);
}

template <class T>
struct Zeroed : Buffer<T> {
  explicit Zeroed(int size = 1) : Buffer<T>(size) { this->clear(); }
};

template <class Mutex>
__global__ void lock_slowly(Mutex* guard, int* count) {
  if (threadIdx.x % 32 != 0) return;
  guard->lock();
  work_for(kSectionMs);
  ++*count;
  guard->unlock();
}

template <class Mutex>
void expect_all_to_get_through(int blocks) {
  const Zeroed<Mutex> guard;
  const Zeroed<int> count;
  lock_slowly<<<blocks, kSections / blocks * 32>>>(guard.data(), count.data());
  EXPECT_EQ(count.at(0), kSections);
}

TEST(AMovingLine, AtAMutexIsNoDeadlock) {
  expect_all_to_get_through<mutex>(kSections);
  expect_all_to_get_through<block_mutex>(1);
}

// One acquisition runs the sections of `lanes` threads, or of the whole block.
__global__ void share_slowly(mutex* guard, int* count, unsigned lanes, bool as_a_block) {
  const auto section = [&] {
    work_for(kSectionMs / 2);
    ++*count;
  };
  if (as_a_block) {
    guard->with_lock(whole_block{}, section);
  } else if (threadIdx.x < lanes) {
    guard->with_lock(section);
  }
}

TEST(AMovingLine, WithinOneAcquisitionIsNoDeadlock) {
  const Zeroed<mutex> guard;
  const Zeroed<int> count;
  share_slowly<<<2, 32>>>(guard.data(), count.data(), 32, false);
  share_slowly<<<2, 32>>>(guard.data(), count.data(), 31, false);
  share_slowly<<<2, 64>>>(guard.data(), count.data(), 32, true);
  EXPECT_EQ(count.at(0), 2 * (32 + 31 + 64));
}

TEST(AMovingLine, AtAFairMutexIsNoDeadlock) {
  expect_all_to_get_through<fair_mutex>(kSections);
  expect_all_to_get_through<fair_block_mutex>(1);
}

// With `own` 1, each caller has its own captures.
__global__ void delegate_slowly(delegated_mutex<int>* guard, int* count, unsigned own) {
  const unsigned caller = own * blockIdx.x;
  guard->run(1, [=](int amount) {
    work_for(kSectionMs);
    *count += caller < kSections ? amount : 0;
  });
}

TEST(AMovingLine, AtADelegatedMutexIsNoDeadlock) {
  for (const unsigned own : {0, 1}) {
    const Zeroed<delegated_mutex<int>> guard;
    const Zeroed<int> count;
    delegate_slowly<<<kSections, 1>>>(guard.data(), count.data(), own);
    EXPECT_EQ(count.at(0), kSections);
  }
}

// A chain of tasks, which one warp runs while all the others idle.
struct Chain {
  unsigned ms_each;
  int* count;

  __device__ void operator()(int left, const work_queue<int>& queue) const {
    work_for(ms_each);
    ++*count;
    if (left > 1) queue.push(left - 1);
  }
};

int run_chain(int tasks, unsigned ms_each) {
  const Buffer<int> seed(std::vector<int>{tasks});
  const Zeroed<queue_status> status;
  const Zeroed<int> count;
  call_with_temp([&](void* temp, std::size_t& bytes) {
    return work_queue<int>::run(temp, bytes, seed.data(), 1, 8, status.data(),
                                Chain{ms_each, count.data()});
  });
  return count.at(0);
}

TEST(ABusyQueue, IsNoDeadlockForItsIdleWarps) {
  EXPECT_EQ(run_chain(24, CONTEND_WAIT_LIMIT_MS * 3 / 4), 24);
  EXPECT_EQ(run_chain(1, 4 * CONTEND_WAIT_LIMIT_MS), 1);
}

// Each of these kills its CUDA context, so it runs in a process of its own.
template <class Launch>
void expect_to_stop(Launch launch, const char* message) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    try {
      launch();
    } catch (const std::runtime_error&) {  // the launch may wait for itself
    }
    std::_Exit(cudaDeviceSynchronize() == cudaErrorAssert ? 3 : 0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(3), message);
}

template <class T>
T* leaked_zeros(int size = 1) {
  return (new Zeroed<T>(size))->data();
}

template <class Mutex>
__global__ void never_unlock(Mutex* guard) {
  guard->lock();
}

TEST(ADeadlock, AtAMutexIsNamed) {
  expect_to_stop([] { never_unlock<<<8, 64>>>(leaked_zeros<mutex>()); },
                 "contend::mutex.*does not unlock");
}

TEST(ADeadlock, AtAFairMutexIsNamed) {
  expect_to_stop([] { never_unlock<<<8, 64>>>(leaked_zeros<fair_mutex>()); },
                 "contend::fair_mutex.*line has stopped");
}

__global__ void delegate_inside_a_section(delegated_mutex<int>* guard) {
  guard->run(0, [=](int) { guard->run(0, [](int) {}); });
}

TEST(ADeadlock, AtADelegatedMutexIsNamed) {
  expect_to_stop([] { delegate_inside_a_section<<<8, 64>>>(leaked_zeros<delegated_mutex<int>>()); },
                 "contend::delegated_mutex.*no section ends");
}

__global__ void skip_the_barrier(grid_barrier::storage* storage) {
  grid_barrier barrier(*storage);
  if (blockIdx.x > 0) barrier.sync();
}

TEST(ADeadlock, AtABarrierIsNamedWithTheWayToRaiseTheLimit) {
  expect_to_stop([] { skip_the_barrier<<<8, 64>>>(leaked_zeros<grid_barrier::storage>()); },
                 "contend::grid_barrier.*-DCONTEND_WAIT_LIMIT_MS=");
}

TEST(ADeadlock, InAQueueIsNamed) {
  expect_to_stop([] { run_chain(1, 30 * CONTEND_WAIT_LIMIT_MS); },
                 "contend::work_queue.*tasks have stopped");
}

__global__ void lock_as_a_block(mutex* guards, unsigned first_thread, unsigned threads_per_mutex) {
  if (threadIdx.x >= first_thread)
    guards[threadIdx.x / threads_per_mutex].with_lock(whole_block{}, [] {});
}

TEST(AWholeBlock, WithTwoMutexesIsAnError) {
  expect_to_stop([] { lock_as_a_block<<<1, 64>>>(leaked_zeros<mutex>(2), 0, 32); },
                 "with the same mutex");
}

TEST(AWholeBlock, WithoutItsFirstThreadIsAnError) {
  expect_to_stop([] { lock_as_a_block<<<1, 64>>>(leaked_zeros<mutex>(), 32, 64); },
                 "Every thread of the block");
}

__global__ void leave_before_the_flush(float* output) {
  __shared__ float cells[64];
  const block_accumulator sums(cells, 64);
  if (threadIdx.x >= 40) return;
  sums.add(63, 1);
  sums.flush(output);
}

TEST(AWholeBlock, MustReachTheFlushOfAnAccumulator) {
  expect_to_stop([] { leave_before_the_flush<<<1, 64>>>(leaked_zeros<float>(64)); },
                 "contend::block_accumulator.*left the kernel early");
}

}  // namespace
}  // namespace contend::test
