#include "program/model/prediction.hpp"

#include <gtest/gtest.h>

#include <array>
#include <set>

#include "common/index.cuh"

namespace contend::bench {
namespace {

// Round figures, so that each expected time can be worked out by hand.
const Costs kCosts{.gpu_name = "Test GPU",
                   .threads_at_once = 4096,
                   .spread_turn = 1,
                   .queued_turn = 100,
                   .float_turn = 300,
                   .random_miss = 10,
                   .sequential_miss = 4,
                   .cache_bytes = 1 << 20,
                   .returning_turn = 2,
                   .compare_turn = 3,
                   .bank_turn = 1,
                   .retry_round = 100};

template <class KeyOf>
Adds adds(i64 count, i64 cells, KeyOf key_of) {
  return {.count = count, .cells = cells, .read = [=](i64 first, std::span<u32> keys) {
            EXPECT_TRUE(first >= 0 && first + std::ssize(keys) <= count);
            for (u32& key : keys) key = key_of(first++);
          }};
}

double turns_in_a_warp(u32 (*key_of)(i64), int cell_bytes = 4) {
  Adds warp = adds(32, 1024, key_of);
  warp.cell_bytes = cell_bytes;
  return predict(warp, kCosts).spread;
}

TEST(Turns, ASectorTakesAsManyAsItsBusiestWordHasLanes) {
  EXPECT_EQ(turns_in_a_warp([](i64 i) -> u32 { return i; }), 4);
  EXPECT_EQ(turns_in_a_warp([](i64 i) -> u32 { return i; }, 8), 8);
  EXPECT_EQ(turns_in_a_warp([](i64 i) -> u32 { return 8 * i; }), 32);
  EXPECT_EQ(turns_in_a_warp([](i64) -> u32 { return 5; }), 32);
  EXPECT_EQ(turns_in_a_warp([](i64 i) -> u32 { return i % 8; }), 4);
  EXPECT_EQ(turns_in_a_warp([](i64 i) -> u32 { return i < 3 ? 7 : i < 12 ? 2 : 9; }), 9 + 20);
}

TEST(Prediction, OneAddressTakesAQueuedTurnPerAddAndAFloatMore) {
  for (const i64 count : {1, 33, 4096, 4097, 1'000'000}) {
    Adds same = adds(count, 1, [](i64) { return 0; });
    EXPECT_NEAR(predict(same, kCosts).seconds(), 100.0 * count, 1e-3) << count;
    same.floats = true;
    EXPECT_NEAR(predict(same, kCosts).seconds(), 300.0 * count, 1e-3) << count;
  }
}

TEST(Prediction, EachKiBHasTwoQueues) {
  const auto four_counters = [](u32 words_apart) {
    return predict(adds(4096, 1024, [=](i64 i) { return i % 4 * words_apart; }), kCosts).seconds();
  };
  EXPECT_DOUBLE_EQ(four_counters(16), 4096 * 100);
  for (const u32 words_apart : {32, 64, 128})
    EXPECT_DOUBLE_EQ(four_counters(words_apart), 2048 * 100 + 2048);
  EXPECT_DOUBLE_EQ(four_counters(256), 1024 * 100 + 3072);
}

TEST(Prediction, ABurstLateInTheKeysCounts) {
  constexpr i64 kCount = 1 << 22;
  const auto key = [](i64 i) { return i < kCount / 8 * 7 ? random_below(1, i, 1 << 18) : 0; };
  EXPECT_NEAR(predict(adds(kCount, 1 << 18, key), kCosts).hot / kCount, 99.0 / 8, 0.3);
}

TEST(Prediction, DriftHelpsOnlyWhereTheHotAddressMoves) {
  const Prediction sorted =
      predict(adds(1 << 20, 1 << 15, [](i64 i) { return i / 8192 * 256; }), kCosts);
  EXPECT_GT(sorted.seconds(), 40 * sorted.seconds_with_drift);
  const Prediction fixed = predict(adds(1 << 20, 1, [](i64) { return 0; }), kCosts);
  EXPECT_DOUBLE_EQ(fixed.seconds(), fixed.seconds_with_drift);
}

TEST(Misses, FollowFromTheShareOfTheCellsThatTheCacheHolds) {
  constexpr i64 kCount = 1 << 22;
  const auto per_add = [](i64 cells, i64 used) {
    const auto key = [=](i64 i) { return random_below(1, i, used); };
    return predict(adds(kCount, cells, key), kCosts).misses / kCount;
  };
  EXPECT_EQ(per_add(1 << 18, 1 << 18), 0);
  EXPECT_NEAR(per_add(1 << 20, 1 << 20), 7.5, 0.3);
  EXPECT_NEAR(per_add(1 << 20, 1 << 16), 0, 0.05);
}

TEST(Misses, ASectorAloneInItsLineTakesTheRoomOfFour) {
  constexpr i64 kCount = 1 << 22;
  const auto key = [](i64 i) { return 32 * random_below(1, i, 1 << 15); };
  EXPECT_NEAR(predict(adds(kCount, 1 << 20, key), kCosts).misses / kCount, 7.5, 0.5);
}

TEST(Misses, CostLessInOrder) {
  const double per_sector =
      predict(adds(1 << 22, 1 << 22, [](i64 i) { return i; }), kCosts).misses / (1 << 19);
  EXPECT_NEAR(per_sector, 4, 0.5);
}

using Warp = std::array<std::uint64_t, 32>;

Warp lanes_apart(std::uint64_t bytes) {
  Warp addresses{};
  for (std::size_t lane = 0; lane < addresses.size(); ++lane) addresses[lane] = lane * bytes;
  return addresses;
}

TEST(Window, GivesEachSourceItsOwnTurnsAndItsPartOfTheQueue) {
  Window window(kCosts, 3);
  Warp same = lanes_apart(0), apart = lanes_apart(1024);
  window.add(same, {.returns = true}, 0, 0);
  window.add(apart, {.returns = true, .compares = true}, 0, 2);
  const std::vector<Time> times = window.times();
  EXPECT_DOUBLE_EQ(times[0].seconds(), 32 * 2 + 32 * 99);
  EXPECT_DOUBLE_EQ(times[1].seconds(), 0);
  EXPECT_DOUBLE_EQ(times[2].seconds(), 32 * 3 + 99);
}

TEST(Window, AHotQueueIsSlowerAmongMisses) {
  Costs costs = kCosts;
  costs.queued_miss = 400;
  Window window(costs);
  Warp hot = lanes_apart(0);
  Warp missing = lanes_apart(4096);
  for (std::uint64_t& address : missing) address += 4096;
  window.add(hot, {});
  window.add(missing, {}, 32 * costs.random_miss);
  EXPECT_DOUBLE_EQ(window.times()[0].hot, 32 * (99 + 400.0 / 2));
}

TEST(SharedMemory, CostsByTheBusiestBank) {
  const auto seconds = [](std::uint64_t bytes_apart, SharedAtomic kind) {
    Warp addresses = lanes_apart(bytes_apart);
    return shared_time(addresses, 4, kind, kCosts).seconds();
  };
  EXPECT_EQ(seconds(4, SharedAtomic::native), 1);
  EXPECT_EQ(seconds(16, SharedAtomic::native), 4);
  EXPECT_EQ(seconds(0, SharedAtomic::native), 32);
  EXPECT_EQ(seconds(0, SharedAtomic::counting), 1);
  EXPECT_EQ(seconds(16, SharedAtomic::attempt), 100 + 4);
  EXPECT_EQ(seconds(16, SharedAtomic::loop), 4 * 100 + 4 + 3 + 2 + 1);
  EXPECT_EQ(seconds(0, SharedAtomic::loop), 32 * (100 + 1));
}

// A run in which the cache holds 24 MiB, a miss costs 60 ps, and a spread turn 10.
Record run_of_adds() {
  Record run{{{"gpu_name", "Test GPU"}, {"sm_count", 2}}};
  const auto add_case = [&](const std::string& name, double picoseconds) {
    for (const double factor : {1.0, 0.5, 3.0}) {
      run.rows.push_back({{"name", "atomics/" + name},
                          {"items_per_second", 1e12 / picoseconds * factor},
                          {"verified", 1}});
    }
  };
  const auto add = [&](const std::string& input, i64 footprint, double picoseconds) {
    add_case("global/op:add/type:" + input + "/footprint:" + std::to_string(footprint) +
                 (footprint == 4 ? "/n:4194304" : "/n:268435456"),
             picoseconds);
  };
  add("u32/pattern:one_address", 4, 700);
  add("f32/pattern:one_address", 4, 1700);
  add("u32/pattern:coalesced", 1 << 30, 4);
  for (i64 bytes = 1 << 20; bytes <= 1 << 30; bytes *= 4)
    add("u32/pattern:random", bytes, 10 + 60 * std::max(0.0, 1 - 24.0 * (1 << 20) / double(bytes)));
  const std::string in_cache = "/footprint:16777216/passes:";
  add_case("global_returning/op:add/type:u32/pattern:random/footprint:1048576/n:268435456", 15);
  add_case("global_returning/op:cas/type:u32/memory:global" + in_cache + "32", 3);
  add_case("global/op:add/type:u32/memory:shared/bank_ways:32" + in_cache + "256", 4);
  add_case("global/op:add/type:f32/memory:shared/bank_ways:1" + in_cache + "256", 0.5);
  // A 16th of the adds are hot, and wait 3,200 ps more for each other add that misses.
  const double misses = 15.0 / 16 * (1 - 24.0 / 256);
  add_case(
      "global/op:add/type:u32/pattern:hot_among_random/hot_one_in:16/footprint:268435456/"
      "n:67108864",
      15.0 / 16 * 10 + 60 * misses + (700 + 3200 * misses) / 16);
  return run;
}

TEST(Costs, AreRecoveredFromTheirCases) {
  const Costs costs = costs_of(run_of_adds()).value_or(Costs{});
  EXPECT_NEAR(costs.spread_turn, 10e-12, 1e-15);
  EXPECT_NEAR(costs.queued_turn, 700e-12, 1e-15);
  EXPECT_NEAR(costs.float_turn, 1700e-12, 1e-15);
  EXPECT_NEAR(costs.random_miss, 60e-12, 1e-15);
  EXPECT_NEAR(costs.sequential_miss, 22e-12, 1e-15);
  EXPECT_NEAR(costs.queued_miss, 3200e-12, 1e-14);
  EXPECT_NEAR(costs.cache_bytes, 24 << 20, 1);
  EXPECT_NEAR(costs.returning_turn, 15e-12, 1e-15);
  EXPECT_NEAR(costs.compare_turn, 24e-12, 1e-15);
  EXPECT_NEAR(costs.bank_turn, 4e-12, 1e-15);
  EXPECT_NEAR(costs.retry_round, 12e-12, 1e-15);
}

TEST(Costs, ListTheCasesThatTheyNeed) {
  std::set<std::string> in_run;
  for (const Json& row : run_of_adds().rows) in_run.insert(row["name"]);
  const std::vector<std::string> needed = cost_cases();
  EXPECT_EQ(std::set(needed.begin(), needed.end()), in_run);
}

TEST(Costs, AnOlderRunLacksOnlyTheQueuedMiss) {
  Record older = run_of_adds();
  older.rows.resize(older.rows.size() - 3);
  const Costs costs = costs_of(older).value_or(Costs{});
  EXPECT_EQ(costs.queued_miss, 0);
  EXPECT_NEAR(costs.queued_turn, 700e-12, 1e-15);
}

TEST(Costs, NeedEveryCaseToHavePassedOnCuda) {
  Record failed = run_of_adds();
  for (int round = 0; round < 3; ++round) failed.rows[round].erase("verified");
  EXPECT_FALSE(costs_of(failed));
  Record vulkan = run_of_adds();
  vulkan.context["backend"] = "vulkan";
  EXPECT_FALSE(costs_of(vulkan));
}

}  // namespace
}  // namespace contend::bench
