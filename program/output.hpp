// All that the program says to its user.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace contend::bench {

// The command or its input is wrong: exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Puts /dev/null in place of each closed standard stream, whose number the next file would take.
void reserve_standard_streams();

// Writes control characters as \x1b, so that a file's name or content cannot drive a terminal.
std::string printable(std::string_view text);

// Prints on standard output. Throws UsageError if it cannot, unless the reader has merely gone.
void print_output(std::string_view text);

// Prints printable text on standard error. A reader that has gone, such as an interrupted `tee`, is
// no reason to abandon a run, so a failure is ignored.
template <class... Args>
void print_message(fmt::format_string<Args...> format, Args&&... args) {
  std::fputs(printable(fmt::format(format, std::forward<Args>(args)...)).c_str(), stderr);
}

// Progress on standard error: a bar that is redrawn on a terminal, and elsewhere plain lines.
bool status_redraws();
void show_status(double fraction, const std::string& text);
void erase_status();

}  // namespace contend::bench
