// Turns bytes into text: libmagic names the encoding, and the C library's iconv converts it.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace contend::bench {

// The message has the cause, and not the file's name.
struct BadText : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Converts a text to UTF-8, piece by piece. A text whose first line needs no conversion passes
// unchecked, so that a stray byte matters only to whoever reads that part.
class Decoder {
 public:
  // `start` is the start of the text, whose first line decides the encoding.
  explicit Decoder(std::string_view start);

  // Returns how many of `bytes` it used. The rest must start the next call. Throws BadText if
  // `bytes` start with a character that is invalid or cut short.
  std::size_t append(std::string_view bytes, std::string& text);

 private:
  std::shared_ptr<void> converter_;  // null for UTF-8
  std::size_t offset_ = 0;
};

// A byte-order mark, as it is after decoding. Decoder drops the one that starts a text.
constexpr std::string_view kByteOrderMark = "\ufeff";

// A whole text in UTF-8. Throws BadText.
std::string decode(std::string_view bytes);

// These take a short text in any encoding, and give valid UTF-8.
std::string lower_case(std::string_view bytes);
// In quotes, shortened and with no control character, for a message.
std::string shown(std::string_view bytes);

}  // namespace contend::bench
