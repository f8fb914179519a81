// The one way that anything is measured.
#pragma once

#include <map>
#include <stdexcept>
#include <string>

#include "harness/stopwatch.hpp"
#include "harness/workload.hpp"

namespace contend::bench {

struct WrongAnswer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Measurement {
  double seconds = 0;  // of one launch: a trimmed mean of the samples, averaged over placements
  int samples = 0;
  double sm_clock_mhz = 0;
  bool throttled = false;  // the clock stayed low through the retakes
  int pieces = 1;          // the most that a sample was split into
  Shape shape;
  std::map<std::string, double> counters;  // medians, but maxima for counts of mistakes
  Detail detail;                           // the launch's, and that of the sample nearest that time
  int placements = 0;                      // 0 if the arrays stayed where they were
  double placement_spread = 0;             // (max - min) / mean of the placements' times
  bool times_host = false;                 // so the figure changes with the machine around the card
};

// Warms up, takes samples and checks the answer of each. Throws WrongAnswer at the first wrong one.
Measurement measure(Workload& workload, const Launch& launch, Stopwatch& stopwatch);

}  // namespace contend::bench
