// Runs each family's deliberately wrong strategies, and expects its check to reject them.
#pragma once

#include <gtest/gtest.h>

#include "harness/backend.hpp"

namespace contend::bench {

// On the first and the last input of each sweep, so that every kind of input is met.
inline int count_rejections(const Family& family, const Strategy& fault, Stopwatch& stopwatch) {
  int rejections = 0;
  for (const Sweep& sweep : family.sweeps) {
    if (sweep.preset == Preset::full) continue;
    for (const Axes& axes : {sweep.inputs.front(), sweep.inputs.back()}) {
      try {
        const auto workload = family.build(axes);
        if (!fault.takes(workload.get())) continue;
        measure(*workload, fault.prepare(*workload), stopwatch);
        ADD_FAILURE() << family.name << "/" << fault.name << axes.path() << " passed its check";
      } catch (const WrongAnswer&) {
        ++rejections;
      } catch (const Skip&) {
        continue;
      }
    }
  }
  return rejections;
}

inline void expect_checks_reject_faults(Processor processor, Stopwatch& stopwatch) {
  int tried = 0;
  for (const Family& family : families()) {
    for (const Strategy& strategy : family.strategies) {
      if (family.processor != processor || strategy.role != Role::fault) continue;
      ++tried;
      EXPECT_GT(count_rejections(family, strategy, stopwatch), 0)
          << family.name << "/" << strategy.name << " never ran";
    }
  }
  EXPECT_GT(tried, 0);
}

}  // namespace contend::bench
