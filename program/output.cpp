#include "program/output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace contend::bench {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

void reserve_standard_streams() {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

std::string printable(std::string_view text) {
  std::string shown;
  unsigned char before = 0;
  for (const unsigned char byte : text) {
    const bool c1 = before == 0xC2 && byte >= 0x80 && byte < 0xA0;  // U+0080 to U+009F in UTF-8
    const bool c0 = (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7F;
    if (c1) shown.pop_back();
    shown += c0 || c1 ? fmt::format("\\x{:02x}", byte) : std::string(1, static_cast<char>(byte));
    before = byte;
  }
  return shown;
}

void print_output(std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!written && errno != EPIPE)
    throw UsageError(fmt::format("cannot write standard output: {}", std::strerror(errno)));
}

// The bar has no colour, but whoever sets NO_COLOR wants no escape codes at all.
bool status_redraws() {
  return isatty(STDERR_FILENO) != 0 && variable("TERM") != "dumb" && variable("NO_COLOR").empty();
}

void show_status(double fraction, const std::string& text) {
  constexpr int kWidth = 24;
  const int percent = static_cast<int>(100 * std::clamp(fraction, 0.0, 1.0));
  if (!status_redraws()) return print_message("{:3}%  {}\n", percent, text);
  erase_status();
  print_message("[{:{}}] {:3}%  {}", std::string(kWidth * percent / 100, '#'), kWidth, percent,
                text);
}

void erase_status() {
  if (status_redraws()) std::fputs("\r\033[K", stderr);
}

}  // namespace contend::bench
