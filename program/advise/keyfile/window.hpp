// A window of whole lines that moves over a text, as UTF-8 with no byte-order mark.
#pragma once

#include "program/advise/keyfile/source.hpp"
#include "program/text/encoding.hpp"

namespace contend::bench::keyfile {

class Window {
 public:
  // Starts with enough of the text to tell its layout.
  explicit Window(Source& source);

  // Empty, or ends with a line's end, which is supplied if the last line has none.
  [[nodiscard]] std::string_view lines() const { return {text_.data(), whole_}; }
  // Drops `used` bytes and reads on. False at the end of the text.
  bool advance(std::size_t used);
  // A row that still has not ended is too long.
  [[nodiscard]] bool full() const { return text_.size() > capacity(); }
  [[nodiscard]] std::size_t capacity() const { return 16 * source_.chunk(); }

 private:
  Source& source_;
  Decoder decoder_;
  std::string text_;
  std::size_t whole_ = 0;
  bool ended_ = false;
};

}  // namespace contend::bench::keyfile
