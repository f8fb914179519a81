// The verdicts that both back ends share: on a litmus test, and on a count of resident blocks.
#include <gtest/gtest.h>

#include "ordering/family.hpp"
#include "progress/oversized_grid.hpp"

namespace contend::bench {
namespace {

using namespace ordering_family;

template <class Input>
struct Judging : Input {
  using Input::Input;
  void reset() override {}
  Check verify() override { return {}; }
};

// Five instances: one with each pair of reads, and the last a second time.
Check verdict(const char* test, const Ordering& way, u32 last_y = 1) {
  const Judging<LitmusInput> input(Axes().with("test", test).with("stress", "0").with("n", "5"));
  return input.judge({0, 0, 1, 1, last_y}, {0, 1, 0, 1, 1}, way.forbids);
}

TEST(Litmus, CountsTheWeakOutcomeOfEachTest) {
  using Counters = std::map<std::string, double>;
  const auto counters = [](double weak, double overlapped) {
    return Counters{
        {"demonstration", 1}, {"weak_per_million", weak}, {"overlapped_per_million", overlapped}};
  };
  EXPECT_EQ(verdict("message_passing", kNoOrdering, 0).counters, counters(200'000, 400'000));
  EXPECT_EQ(verdict("store_buffering", kNoOrdering).counters, counters(200'000, 400'000));
  EXPECT_EQ(verdict("load_buffering", kNoOrdering).counters, counters(400'000, 200'000));
  EXPECT_TRUE(went_wrong(counters(15, 0)));
  EXPECT_FALSE(went_wrong(counters(0, 15)));
}

TEST(Litmus, AWeakOutcomeFailsExactlyWhereTheMemoryModelForbidsIt) {
  const auto failing = [](const char* test) {
    std::string names;
    for (const Ordering& way :
         {kNoOrdering, kBlockFence, kAcquireRelease, kDeviceFence, kSequentialFence, kModifying})
      if (verdict(test, way).failed()) names += way.strategy.name + " ";
    return names;
  };
  EXPECT_EQ(failing("message_passing"), "acq_rel acq_rel_fence seq_cst_fence read_modify_write ");
  EXPECT_EQ(failing("load_buffering"), "acq_rel acq_rel_fence seq_cst_fence read_modify_write ");
  EXPECT_EQ(failing("store_buffering"), "seq_cst_fence read_modify_write ");
}

TEST(Litmus, EvenADemonstrationFailsOnAValueThatNobodyStored) {
  EXPECT_EQ(verdict("store_buffering", kNoOrdering, 2).error, "1 of 5 pairs of reads are wrong");
}

TEST(Census, NeedsEveryBlockAndNoMoreResidentThanThereIsRoomFor) {
  const Judging<OversizedGrid> grid(Axes().with("blocks", "100").with("block_threads", "32"));
  constexpr u32 kAll = OversizedGrid::kClosed + 100;
  EXPECT_EQ(grid.check_census(kAll, 8, 8).counters.at("resident_blocks"), 8);
  EXPECT_FALSE(grid.check_census(kAll, 8, 8).failed());
  EXPECT_EQ(grid.check_census(kAll - 1, 8, 8).error, "the count of blocks is 99, not 100");
  EXPECT_EQ(grid.check_census(kAll, 9, 8).error, "9 blocks were resident, not 1 to 8");
}

}  // namespace
}  // namespace contend::bench
