// Turns bytes into text: libmagic names the encoding, and the C library's iconv converts it.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

namespace contend::bench {

// The message has the cause, and not the file's name.
struct BadText : std::runtime_error {
  using std::runtime_error::runtime_error;
};

constexpr const char* kZeroBytes =
    "it holds zero bytes; save it as UTF-8, or as UTF-16 with a byte-order mark";

// Converts a text to UTF-8, piece by piece. A text whose first line needs no conversion passes
// unchecked, so that a stray byte matters only to whoever reads that part.
class Decoder {
 public:
  // The first line of `start` decides the encoding.
  explicit Decoder(std::string_view start);

  // Returns how many of `bytes` it used. The rest must start the next call. Throws BadText if
  // `bytes` start with a character that is invalid or cut short.
  std::size_t append(std::string_view bytes, std::string& text);

 private:
  std::shared_ptr<void> converter_;  // null for UTF-8
  std::size_t offset_ = 0;
};

// Removes the first line of `text`, with any kind of line end.
std::string_view take_line(std::string_view& text);

// These take a short text in any encoding, and give valid UTF-8.
std::string lower_case(std::string_view bytes);
// In quotes, shortened and with no control character, for a message.
std::string shown(std::string_view bytes, std::size_t longest = 60);

}  // namespace contend::bench
