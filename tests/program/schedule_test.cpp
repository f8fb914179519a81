#include "profiler/schedule.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace contend::trace {
namespace {

using Launches = std::vector<std::uint64_t>;

Launches launches_with(Action wanted, std::uint64_t affordable_from) {
  Schedule schedule;
  Launches found;
  for (std::uint64_t launch = 1; launch <= 10'000; ++launch) {
    const Action action = schedule.due(launch, launch >= affordable_from);
    schedule.did(action, launch);
    if (action == wanted) found.push_back(launch);
  }
  return found;
}

TEST(Schedule, TracesEverFewerLaunchesAndTimesTheNextThree) {
  EXPECT_EQ(launches_with(Action::trace, 0), (Launches{1, 20, 400, 8000}));
  EXPECT_EQ(launches_with(Action::time, 0),
            (Launches{2, 3, 4, 21, 22, 23, 401, 402, 403, 8001, 8002, 8003}));
}

TEST(Schedule, PutsOffEveryRoundButTheFirstUntilItIsAffordable) {
  EXPECT_EQ(launches_with(Action::trace, 100), (Launches{1, 100, 2000}));
}

}  // namespace
}  // namespace contend::trace
