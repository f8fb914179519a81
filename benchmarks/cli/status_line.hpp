// Progress on standard error: a bar that is redrawn on a terminal, and elsewhere plain lines.
#pragma once

#include <string>

namespace contend::bench {

class StatusLine {
 public:
  StatusLine();

  [[nodiscard]] bool redraws() const { return redraws_; }
  void show(double fraction, const std::string& text) const;
  void erase() const;

 private:
  bool redraws_;
};

}  // namespace contend::bench
