// How far a run is, and how long it has left.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

namespace contend::bench {

// The time left, given how long each finished step took. A step is one round of one case.
double seconds_left(const std::vector<double>& step_seconds, std::size_t cases, int rounds);

std::string minutes_and_seconds(double seconds);

// A bar on a terminal; elsewhere a line for each family and round. Writes to standard error.
class Progress {
 public:
  Progress(std::size_t cases, int rounds);

  void begin(const std::string& family);
  void step();
  // Prints a line that stays above the bar.
  void note(const std::string& line);
  void end() const;

 private:
  void draw() const;

  std::size_t cases_;
  int rounds_;
  bool terminal_;
  std::string family_;
  std::vector<double> step_seconds_;
  std::chrono::steady_clock::time_point last_step_ = std::chrono::steady_clock::now();
};

}  // namespace contend::bench
