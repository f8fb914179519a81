#include "contend/fair_mutex.cuh"

#include <numeric>

#include "library/buffer.cuh"
#include "library/fair_mutex_words.hpp"
#include "library/ledger.cuh"

namespace contend::test {
namespace {

__global__ void post(fair_mutex* mutexes, Ledger* ledgers, Traffic traffic) {
  for (unsigned round = 0; round < Traffic::kRounds; ++round) {
    const unsigned drawn = traffic.draw(Traffic::this_thread(), round);
    if (traffic.skips(drawn)) continue;
    fair_mutex& guard = mutexes[drawn % traffic.ledgers];
    if (blockIdx.x % 2 == 0 || !guard.try_lock()) guard.lock();
    ledgers[drawn % traffic.ledgers].record(drawn);
    guard.unlock();
  }
}

TEST(FairMutex, SectionsNeverOverlapWhicheverLanesPassWhicheverMutex) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    const Traffic traffic = Traffic::of(seed);
    const Buffer<fair_mutex> mutexes(traffic.ledgers);
    const Buffer<Ledger> ledgers(traffic.ledgers);
    mutexes.clear();
    ledgers.clear();
    post<<<Traffic::kBlocks, Traffic::block()>>>(mutexes.data(), ledgers.data(), traffic);
    EXPECT_TRUE(same(ledgers.to_host(), traffic.on_cpu())) << "seed " << seed;
  }
}

// For one block. A free mutex in the memory that its scope is for, `sections` from new.
template <class Mutex>
__device__ Mutex& make_mutex(Mutex* in_global, int sections) {
  __shared__ Mutex in_shared;
  Mutex& mutex = std::is_same_v<Mutex, fair_block_mutex> ? in_shared : *in_global;
  if (threadIdx.x == 0) word_of(mutex).store(free_after<Mutex>(sections));
  __syncthreads();
  return mutex;
}

template <class Mutex>
class FairMutexes : public testing::Test {
 protected:
  Buffer<Mutex> mutex{1};
};
using BothScopes = testing::Types<fair_mutex, fair_block_mutex>;
TYPED_TEST_SUITE(FairMutexes, BothScopes);

template <class Mutex>
__global__ void try_thrice(Mutex* memory, int sections, int* results) {
  Mutex& mutex = make_mutex(memory, sections);
  results[0] = mutex.try_lock();
  results[1] = mutex.try_lock();
  mutex.unlock();
  results[2] = mutex.try_lock();
}

TYPED_TEST(FairMutexes, TryLockFailsOnlyWhileItIsHeld) {
  for (const int sections : {0, -1}) {
    const Buffer<int> results(3);
    try_thrice<<<1, 1>>>(this->mutex.data(), sections, results.data());
    EXPECT_EQ(results.to_host(), (std::vector<int>{1, 0, 1}));
  }
}

template <class Mutex>
__global__ void post_once(Mutex* memory, int sections, Ledger* ledger, WordOf<Mutex>* last_word) {
  Mutex& mutex = make_mutex(memory, sections);
  mutex.lock();
  ledger->record(threadIdx.x);
  mutex.unlock();
  __syncthreads();
  if (threadIdx.x == 0) *last_word = word_of(mutex).load();
}

TYPED_TEST(FairMutexes, SectionsNeverOverlapWhileTheTicketsWrap) {
  constexpr int kThreads = 1024;
  Ledger expected{};
  for (unsigned thread = 0; thread < kThreads; ++thread) expected.record(thread);
  for (const int sections : {0, -1, -kThreads / 2, -kThreads}) {
    const Buffer<Ledger> ledger(1);
    const Buffer<WordOf<TypeParam>> word(1);
    ledger.clear();
    post_once<<<1, kThreads>>>(this->mutex.data(), sections, ledger.data(), word.data());
    EXPECT_EQ(ledger.at(0), expected) << sections;
    EXPECT_EQ(word.at(0), free_after<TypeParam>(sections + kThreads));
  }
}

// Thread 0 holds the mutex until all the others have lined up, in an order that is not the lanes'.
// Then it asks again at once. `served` lists the places in the line.
template <class Mutex>
__global__ void line_up(Mutex* memory, int sections, unsigned* served, unsigned* count) {
  Mutex& mutex = make_mutex(memory, sections);
  unsigned place = threadIdx.x * 37 % blockDim.x;
  wait_for_line(mutex, place);
  mutex.lock();
  if (place == 0) {
    wait_for_line(mutex, blockDim.x);
    served[(*count)++] = place;
    mutex.unlock();
    mutex.lock();
    place = blockDim.x;
  }
  served[(*count)++] = place;
  mutex.unlock();
}

TYPED_TEST(FairMutexes, ThreadsAreServedInTheOrderInWhichTheyAsked) {
  constexpr int kThreads = 64;
  std::vector<unsigned> places(kThreads + 1);
  std::iota(places.begin(), places.end(), 0);
  for (const int sections : {0, -kThreads / 2}) {
    const Buffer<unsigned> served(places.size());
    const Buffer<unsigned> count(1);
    count.clear();
    line_up<<<1, kThreads>>>(this->mutex.data(), sections, served.data(), count.data());
    EXPECT_EQ(served.to_host(), places) << sections;
  }
}

struct Rivalry {
  unsigned retakes;
  bool other_was_served;
};

// The greedy lane retakes the mutex until the warp's other lane has had it.
template <class Mutex>
__global__ void retake(Mutex* memory, unsigned greedy_lane, unsigned most_retakes, Rivalry* state) {
  Mutex& mutex = make_mutex(memory, 0);
  if (threadIdx.x == greedy_lane) mutex.lock();
  __syncwarp(0b11);
  if (threadIdx.x == greedy_lane) {
    for (; !state->other_was_served && state->retakes < most_retakes; ++state->retakes) {
      mutex.unlock();
      mutex.lock();
    }
  } else {
    mutex.lock();
    state->other_was_served = true;
  }
  mutex.unlock();
}

TYPED_TEST(FairMutexes, ALaneThatRetakesItCannotStarveALaneOfItsOwnWarp) {
  // One retake is enough once the other lane has asked, but the warp may run that lane late.
  constexpr unsigned kMostRetakes = 1000;
  for (const unsigned greedy_lane : {0, 1}) {
    const Buffer<Rivalry> state(1);
    state.clear();
    retake<<<1, 2>>>(this->mutex.data(), greedy_lane, kMostRetakes, state.data());
    EXPECT_LT(state.at(0).retakes, kMostRetakes) << "lane " << greedy_lane;
  }
}

}  // namespace
}  // namespace contend::test
