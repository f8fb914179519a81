// Turns the bytes of a user's file into UTF-8, with the C library's iconv.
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

// Converts a text, piece by piece, from the encoding that its byte-order mark declares. A text with
// no mark is UTF-8. That passes unchecked, so a stray byte matters only to whoever reads that part.
class Decoder {
 public:
  explicit Decoder(std::string_view start);

  // Returns how many of `bytes` it used. The rest must start the next call. Throws BadText if
  // `bytes` start with a character that is invalid or cut short.
  std::size_t append(std::string_view bytes, std::string& text);

 private:
  std::shared_ptr<void> converter_;  // null for UTF-8
  std::size_t offset_ = 0;
};

}  // namespace contend::bench
