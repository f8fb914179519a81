#include "program/text/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace contend::bench {
namespace {

using namespace std::string_view_literals;

struct Mark {
  std::string_view bytes;
  const char* encoding;
};

// UTF-32LE comes first, because its mark starts with that of UTF-16LE.
constexpr std::array kMarks{Mark{"\xff\xfe\0\0"sv, "UTF-32LE"}, Mark{"\0\0\xfe\xff"sv, "UTF-32BE"},
                            Mark{"\xff\xfe", "UTF-16LE"}, Mark{"\xfe\xff", "UTF-16BE"}};

// Returns how many bytes it used: it stops at a character that is invalid or cut short.
std::size_t convert(iconv_t converter, std::string_view bytes, std::string& text) {
  std::size_t left = bytes.size(), room = 2 * left;  // two bytes become at most three
  text.resize(text.size() + room);
  char* from = const_cast<char*>(bytes.data());  // iconv does not write to it
  char* to = text.data() + text.size() - room;
  iconv(converter, &from, &left, &to, &room);
  text.resize(text.size() - room);
  return bytes.size() - left;
}

}  // namespace

Decoder::Decoder(std::string_view start) {
  const auto* mark =
      std::ranges::find_if(kMarks, [&](const Mark& one) { return start.starts_with(one.bytes); });
  if (mark == kMarks.end()) return;
  iconv_t converter = iconv_open("UTF-8", mark->encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw BadText(std::string("this system's iconv cannot read ") + mark->encoding);
  converter_ = {converter, iconv_close};
}

std::size_t Decoder::append(std::string_view bytes, std::string& text) {
  if (bytes.empty()) return 0;
  if (!converter_) text += bytes;
  const std::size_t used = converter_ ? convert(converter_.get(), bytes, text) : bytes.size();
  if (used == 0) {
    throw BadText("offset " + std::to_string(offset_) + ": a character is invalid or cut short");
  }
  if (offset_ == 0 && text.starts_with("\ufeff")) text.erase(0, 3);  // the byte-order mark
  offset_ += used;
  return used;
}

}  // namespace contend::bench
