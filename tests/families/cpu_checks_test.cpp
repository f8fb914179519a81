#include <algorithm>

#include "families/faults.hpp"

namespace contend::bench {
namespace {

TEST(Checks, EveryFamilyDeclaresAFaultForItsCheckToReject) {
  ASSERT_FALSE(families().empty());
  for (const Family& family : families()) {
    EXPECT_TRUE(std::any_of(family.strategies.begin(), family.strategies.end(),
                            [](const Strategy& one) { return one.role == Role::fault; }))
        << family.name;
  }
}

TEST(Checks, RejectEveryWrongCpuStrategy) {
  expect_checks_reject_faults(Processor::cpu, backend_for(Processor::cpu)->stopwatch());
}

struct Left : Workload {
  void reset() override {}
  Check verify() override { return Check::wrong("always"); }
};

struct Right : Left {};

TEST(Checks, AFaultForAnotherKindOfInputIsPassedOverButAMistakeInOneIsNot) {
  Declare<>({.name = "kinds",
             .question = "",
             .unit = "",
             .item = "",
             .peer = "",
             .build = [](const Axes&) { return std::make_unique<Left>(); }})
      .fault<Right>("of_another_kind", [](Right& /*w*/) { return Launch{[] {}}; })
      .fault<Left>("mistaken", [](Left& /*w*/) -> Launch { throw std::bad_cast(); })
      .sweep({"One", Preset::quick, cross({{"n", {1}}})});
  const Family family = std::move(families().back());
  families().pop_back();
  Stopwatch& stopwatch = backend_for(Processor::cpu)->stopwatch();
  EXPECT_EQ(count_rejections(family, family.strategy("of_another_kind"), stopwatch), 0);
  EXPECT_THROW(count_rejections(family, family.strategy("mistaken"), stopwatch), std::bad_cast);
}

}  // namespace
}  // namespace contend::bench
