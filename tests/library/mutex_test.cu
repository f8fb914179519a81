#include "contend/mutex.cuh"

#include "library/buffer.cuh"
#include "library/ledger.cuh"

namespace contend::test {
namespace {

// Blocks take the same mutexes in different ways, which must exclude each other too.
__global__ void post(mutex* mutexes, Ledger* ledgers, Traffic traffic) {
  for (unsigned round = 0; round < Traffic::kRounds; ++round) {
    const unsigned drawn = traffic.draw(Traffic::this_thread(), round);
    if (traffic.skips(drawn)) continue;
    mutex& guard = mutexes[drawn % traffic.ledgers];
    const auto section = [&] { ledgers[drawn % traffic.ledgers].record(drawn); };
    if (traffic.ledgers == 1 && traffic.skip_one_in == 0 && blockIdx.x % 2 == 1) {
      guard.with_lock(whole_block{}, section);
    } else if (blockIdx.x % 4 != 0) {
      guard.with_lock(section);
    } else {
      if (!guard.try_lock()) guard.lock();
      section();
      guard.unlock();
    }
  }
}

TEST(Mutex, SectionsNeverOverlapWhicheverLanesPassWhicheverMutex) {
  for (unsigned seed = 0; seed < 90; ++seed) {
    const Traffic traffic = Traffic::of(seed);
    const Buffer<mutex> mutexes(traffic.ledgers);
    const Buffer<Ledger> ledgers(traffic.ledgers);
    mutexes.clear();
    ledgers.clear();
    post<<<Traffic::kBlocks, Traffic::block()>>>(mutexes.data(), ledgers.data(), traffic);
    EXPECT_TRUE(same(ledgers.to_host(), traffic.on_cpu())) << "seed " << seed;
  }
}

__global__ void lock_alone_then_as_a_block(mutex* guard, int* count) {
  for (int round = 0; round < 3; ++round) {
    guard->with_lock([&] { ++*count; });
    guard->with_lock(whole_block{}, [&] { ++*count; });
  }
}

TEST(Mutex, ABlockDoesNotTakeItWhileOneOfItsThreadsStillWaitsForIt) {
  const Buffer<mutex> guard(1);
  const Buffer<int> count(1);
  guard.clear();
  count.clear();
  lock_alone_then_as_a_block<<<4, 256>>>(guard.data(), count.data());
  EXPECT_EQ(count.at(0), 4 * 256 * 6);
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
