#include "contend/mutex.cuh"

#include "library/buffer.cuh"

namespace contend::test {
namespace {

// Several plain words, which agree only if sections never overlap.
struct Ledger {
  unsigned count;
  unsigned sum;
  unsigned copy_of_count;
  unsigned torn;

  __host__ __device__ void record(unsigned amount) {
    torn += count != copy_of_count;
    sum += amount;
    copy_of_count = ++count;
  }

  bool operator==(const Ledger& other) const {
    return count == other.count && sum == other.sum && torn == other.torn;
  }
};

struct Traffic {
  unsigned seed;
  unsigned ledgers;
  unsigned skip_one_in;  // so that warps arrive with lanes missing; 0 skips none

  __host__ __device__ unsigned draw(unsigned thread, unsigned round) const {
    const unsigned x = (thread * 4 + round + seed * 7919) * 0x9E3779B1U;
    return (x ^ x >> 15) * 0x85EBCA6BU >> 8;
  }
  __host__ __device__ bool skips(unsigned drawn) const {
    return skip_one_in != 0 && (drawn >> 12) % skip_one_in == 0;
  }
};

constexpr unsigned kBlocks = 24;
constexpr unsigned kThreads = 80;  // the last warp is partial
constexpr unsigned kRounds = 2;

// Blocks take the same mutexes in different ways, which must exclude each other too.
__global__ void post(mutex* mutexes, Ledger* ledgers, Traffic traffic) {
  const unsigned thread = blockIdx.x * kThreads + threadIdx.y * blockDim.x + threadIdx.x;
  for (unsigned round = 0; round < kRounds; ++round) {
    const unsigned drawn = traffic.draw(thread, round);
    if (traffic.skips(drawn)) continue;
    mutex& guard = mutexes[drawn % traffic.ledgers];
    const auto section = [&] { ledgers[drawn % traffic.ledgers].record(drawn); };
    if (blockIdx.x % 4 != 0) {
      guard.with_lock(section);
    } else {
      if (!guard.try_lock()) guard.lock();
      section();
      guard.unlock();
    }
  }
}

std::vector<Ledger> post_on_cpu(const Traffic& traffic) {
  std::vector<Ledger> ledgers(traffic.ledgers);
  for (unsigned i = 0; i < kBlocks * kThreads * kRounds; ++i) {
    const unsigned drawn = traffic.draw(i / kRounds, i % kRounds);
    if (!traffic.skips(drawn)) ledgers[drawn % traffic.ledgers].record(drawn);
  }
  return ledgers;
}

TEST(Mutex, SectionsNeverOverlapWhicheverLanesPassWhicheverMutex) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const unsigned sizes[] = {1, 2, 5, 32, 1000};
    const Traffic traffic{seed, sizes[seed % 5], seed % 3 == 0 ? 0 : seed % 3 + 1};
    const Buffer<mutex> mutexes(traffic.ledgers);
    const Buffer<Ledger> ledgers(traffic.ledgers);
    mutexes.clear();
    ledgers.clear();
    post<<<kBlocks, dim3(kThreads / 4, 4)>>>(mutexes.data(), ledgers.data(), traffic);
    ok(cudaGetLastError());
    EXPECT_TRUE(same(ledgers.to_host(), post_on_cpu(traffic))) << "seed " << seed;
  }
}

__global__ void try_thrice(mutex* guard, int* results) {
  results[0] = guard->try_lock();
  results[1] = guard->try_lock();
  guard->unlock();
  results[2] = guard->try_lock();
}

TEST(Mutex, TryLockFailsOnlyWhileItIsHeld) {
  const Buffer<mutex> guard(1);
  const Buffer<int> results(3);
  guard.clear();
  try_thrice<<<1, 1>>>(guard.data(), results.data());
  EXPECT_EQ(results.to_host(), (std::vector<int>{1, 0, 1}));
}

}  // namespace
}  // namespace contend::test
