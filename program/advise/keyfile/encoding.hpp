// Character encodings, through the C library's iconv.
#pragma once

#include <iconv.h>

#include <string>
#include <string_view>

namespace contend::bench::keyfile {

class Converter {
 public:
  Converter(const char* to, const char* from);
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(handle_); }

  // Returns how many bytes it used: it stops at a character that is invalid or cut short.
  std::size_t append(std::string_view bytes, std::string& out);

 private:
  iconv_t handle_;
};

// Both give UTF-8, and take text that is not UTF-8 as Latin-1.
std::string lower_case(std::string_view text);
// In quotes, shortened and with no control character, for a message.
std::string shown(std::string_view text);

}  // namespace contend::bench::keyfile
