// The mutexes on CPU threads. ThreadSanitizer fails these if a memory order is too weak.
#include <gtest/gtest.h>

#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "contend/delegated_mutex.cuh"
#include "contend/fair_mutex.cuh"
#include "contend/mutex.cuh"
#include "library/fair_mutex_words.hpp"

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

template <class Mutex>
void expect_it_guards_plain_data(Mutex& guard) {
  expect_exact_totals([&](Totals& totals, unsigned amount) {
    if (amount % 2 == 0 || !guard.try_lock()) guard.lock();
    add_slowly(totals, amount);
    guard.unlock();
  });
}

TEST(HostThreads, MutexGuardsPlainData) {
  mutex guard{};
  expect_it_guards_plain_data(guard);
}

template <class Mutex>
class FairOnHostThreads : public testing::Test {};
using BothScopes = testing::Types<fair_mutex, fair_block_mutex>;
TYPED_TEST_SUITE(FairOnHostThreads, BothScopes);

TYPED_TEST(FairOnHostThreads, GuardsPlainDataWhileTheTicketsWrap) {
  constexpr int kHalf = kThreads * kSections / 2;
  TypeParam guard{};
  word_of(guard).store(free_after<TypeParam>(-kHalf));
  expect_it_guards_plain_data(guard);
  EXPECT_EQ(word_of(guard).load(), free_after<TypeParam>(kHalf));
}

// A crowd always has to poll, which would hide a first attempt that does not acquire.
TYPED_TEST(FairOnHostThreads, TakingItWhenFreeSeesTheLastHoldersWrites) {
  for (const bool tries : {false, true}) {
    TypeParam guard{};
    unsigned letter = 0;
    guard.lock();
    std::thread reader([&] {
      wait_for_line(guard, 0);
      if (!tries || !guard.try_lock()) guard.lock();
      EXPECT_EQ(letter, 1U);
      guard.unlock();
    });
    letter = 1;
    guard.unlock();
    reader.join();
  }
}

TYPED_TEST(FairOnHostThreads, ServesInTheOrderOfAskingAcrossTheWrap) {
  TypeParam guard{};
  word_of(guard).store(free_after<TypeParam>(-2));
  std::vector<unsigned> served;
  const auto take_turn = [&](unsigned place) {
    const std::lock_guard held(guard);
    served.push_back(place);
  };
  std::vector<std::thread> threads;
  guard.lock();
  for (unsigned place = 1; place <= 3; ++place) {
    threads.emplace_back(take_turn, place);
    wait_for_line(guard, place + 1);
  }
  guard.unlock();
  take_turn(4);
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(served, (std::vector<unsigned>{1, 2, 3, 4}));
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

TEST(HostThreads, DelegatedMutexRunsEachCallersOwnSection) {
  const auto guard = std::make_unique<delegated_mutex<unsigned>>();
  expect_exact_totals([&](Totals& totals, unsigned amount) {
    if (amount % 3 == 0) {
      guard->run(0, [&totals, amount](unsigned) { add_slowly(totals, amount); });
    } else if (amount % 3 == 1) {
      guard->run(amount + 5, [&totals](unsigned more) { add_slowly(totals, more - 5); });
    } else {
      guard->run(amount, [&totals](unsigned same) { add_slowly(totals, same); });
    }
  });
}

TEST(HostThreads, DelegatedMutexHandsDataBothWays) { expect_delegation_is_ordered<1024>(); }
TEST(HostThreads, DelegatedMutexSurvivesFullBatches) { expect_delegation_is_ordered<2>(); }

}  // namespace
}  // namespace contend::test
