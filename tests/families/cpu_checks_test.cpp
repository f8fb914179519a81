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
  expect_checks_reject_faults(Processor::cpu, host_stopwatch());
}

}  // namespace
}  // namespace contend::bench
