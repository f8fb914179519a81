#include "cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace contend::bench {

double seconds_left(const std::vector<double>& step_seconds, std::size_t cases, int rounds) {
  const std::size_t done = step_seconds.size();
  if (done == 0) return 0;
  const double mean =
      std::accumulate(step_seconds.begin(), step_seconds.end(), 0.0) / static_cast<double>(done);
  double left = 0;
  for (std::size_t step = done; step < cases * rounds; ++step) {
    // Cases differ a thousandfold, so one that has run counts as long as it took in round one.
    left += step % cases < done ? step_seconds[step % cases] : mean;
  }
  return left;
}

std::string minutes_and_seconds(double seconds) {
  const long whole = std::lround(seconds);
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

Progress::Progress(std::size_t cases, int rounds)
    : cases_(cases), rounds_(rounds), terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::begin(const std::string& family) {
  family_ = family;
  draw();
}

void Progress::step() {
  const auto now = std::chrono::steady_clock::now();
  step_seconds_.push_back(std::chrono::duration<double>(now - last_step_).count());
  last_step_ = now;
  if (terminal_) draw();
}

void Progress::note(const std::string& line) {
  end();
  fmt::print(stderr, "{}\n", line);
  if (terminal_) draw();
}

void Progress::end() const {
  if (terminal_) fmt::print(stderr, "\r\033[K");
}

void Progress::draw() const {
  constexpr std::size_t kWidth = 24;
  const std::size_t done = step_seconds_.size();
  const std::size_t total = cases_ * rounds_;
  std::string status =
      fmt::format("{:3}%  round {} of {}  {}", 100 * done / total,
                  std::min<std::size_t>(done / cases_ + 1, rounds_), rounds_, family_);
  if (done > 0) {
    status += "  " + minutes_and_seconds(seconds_left(step_seconds_, cases_, rounds_)) + " left";
  }
  if (terminal_) {
    fmt::print(stderr, "\r\033[K[{:{}}] {}", std::string(kWidth * done / total, '#'), kWidth,
               status);
  } else {
    fmt::print(stderr, "{}\n", status);
  }
}

}  // namespace contend::bench
