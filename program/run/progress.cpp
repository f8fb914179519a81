#include "program/run/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "program/output.hpp"

namespace contend::bench {

double seconds_left(const std::vector<double>& step_seconds, std::size_t cases, std::size_t steps) {
  const std::size_t done = step_seconds.size();
  if (done == 0) return 0;
  const double mean =
      std::accumulate(step_seconds.begin(), step_seconds.end(), 0.0) / static_cast<double>(done);
  double left = 0;
  for (std::size_t step = done; step < steps; ++step) {
    // Cases' times differ by a factor of a thousand, so a case that has run is assumed to take as
    // long as it did in the first round.
    left += step % cases < done ? step_seconds[step % cases] : mean;
  }
  return left;
}

std::string minutes_and_seconds(double seconds) {
  const long whole = std::lround(seconds);
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

Progress::Progress(std::size_t cases, int rounds, std::size_t done_before)
    : cases_(cases), rounds_(rounds), done_before_(done_before) {}

void Progress::begin(const std::string& family) {
  family_ = family;
  draw();
}

void Progress::step() {
  const double now = seconds();
  step_seconds_.push_back(now - std::exchange(last_step_, now));
  if (status_redraws()) draw();
}

void Progress::note(const std::string& line) {
  erase_status();
  print_message("{}\n", line);
  if (status_redraws()) draw();
}

double Progress::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Progress::draw() const {
  const std::size_t done = done_before_ + step_seconds_.size();
  const std::size_t total = cases_ * rounds_;
  std::string status = fmt::format(
      "round {} of {}  {}", std::min<std::size_t>(done / cases_ + 1, rounds_), rounds_, family_);
  if (!step_seconds_.empty()) {
    const double left = seconds_left(step_seconds_, cases_, total - done_before_);
    status += "  " + minutes_and_seconds(left) + " left";
  }
  show_status(static_cast<double>(done) / static_cast<double>(total), status);
}

}  // namespace contend::bench
