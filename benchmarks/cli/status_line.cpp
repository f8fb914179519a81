#include "cli/status_line.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "cli/tell.hpp"

namespace contend::bench {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

// The bar has no colour, but whoever sets NO_COLOR wants no escape codes at all.
StatusLine::StatusLine()
    : redraws_(isatty(STDERR_FILENO) != 0 && variable("TERM") != "dumb" &&
               variable("NO_COLOR").empty()) {}

void StatusLine::show(double fraction, const std::string& text) const {
  constexpr int kWidth = 24;
  const int percent = static_cast<int>(100 * std::clamp(fraction, 0.0, 1.0));
  if (redraws_) {
    tell("\r\033[K[{:{}}] {:3}%  {}", std::string(kWidth * percent / 100, '#'), kWidth, percent,
         text);
  } else {
    tell("{:3}%  {}\n", percent, text);
  }
}

void StatusLine::erase() const {
  if (redraws_) tell("\r\033[K");
}

}  // namespace contend::bench
