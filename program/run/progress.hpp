// How far a run is, and how long it has left.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

namespace contend::bench {

// The time left of `steps`, given how long the first ones took. A step is one round of one case.
double seconds_left(const std::vector<double>& step_seconds, std::size_t cases, std::size_t steps);

std::string minutes_and_seconds(double seconds);

// A bar on a terminal; elsewhere a line for each family and round. Writes to standard error.
class Progress {
 public:
  // `done_before` steps were taken before the run was resumed.
  Progress(std::size_t cases, int rounds, std::size_t done_before);

  void begin(const std::string& family);
  void step();
  // Prints a line that stays above the bar.
  void note(const std::string& line);
  [[nodiscard]] double seconds() const;

 private:
  void draw() const;

  std::size_t cases_;
  int rounds_;
  std::size_t done_before_;
  std::string family_;
  std::vector<double> step_seconds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double last_step_ = 0;
};

}  // namespace contend::bench
