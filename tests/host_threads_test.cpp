// The mutexes on CPU threads. ThreadSanitizer fails these if a memory order is too weak.
#include <gtest/gtest.h>

#include <memory>
#include <thread>
#include <vector>

#include "contend/delegated_mutex.cuh"
#include "contend/mutex.cuh"

namespace contend::test {
namespace {

constexpr unsigned kThreads = 4;
constexpr unsigned kSections = 300;

struct Totals {
  unsigned count = 0;
  unsigned sum = 0;
};

template <class Post>
void expect_exact_totals(Post post) {
  Totals totals;
  std::vector<std::thread> threads;
  for (unsigned thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&] {
      for (unsigned i = 1; i <= kSections; ++i) post(totals, i);
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(totals.count, kThreads * kSections);
  EXPECT_EQ(totals.sum, kThreads * kSections * (kSections + 1) / 2);
}

// Gives up the CPU halfway, so that others arrive while the section runs.
void add_slowly(Totals& totals, unsigned amount) {
  ++totals.count;
  std::this_thread::yield();
  totals.sum += amount;
}

TEST(HostThreads, MutexGuardsPlainData) {
  mutex guard{};
  expect_exact_totals([&](Totals& totals, unsigned amount) {
    if (amount % 2 == 0 || !guard.try_lock()) guard.lock();
    add_slowly(totals, amount);
    guard.unlock();
  });
}

template <int kBatchSize>
void expect_delegation_is_ordered() {
  const auto guard = std::make_unique<delegated_mutex<unsigned*, kBatchSize>>();
  expect_exact_totals([&](Totals& totals, unsigned amount) {
    unsigned mail = amount;
    guard->run(&mail, [&totals](unsigned* posted) {
      add_slowly(totals, *posted);
      *posted = 0;
    });
    EXPECT_EQ(mail, 0U);
  });
}

TEST(HostThreads, DelegatedMutexHandsDataBothWays) { expect_delegation_is_ordered<1024>(); }
TEST(HostThreads, DelegatedMutexSurvivesFullBatches) { expect_delegation_is_ordered<2>(); }

}  // namespace
}  // namespace contend::test
