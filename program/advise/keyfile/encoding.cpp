#include "program/advise/keyfile/encoding.hpp"

#include <algorithm>
#include <clocale>
#include <cstring>
#include <cwctype>

#include "program/advise/keyfile/refuse.hpp"

namespace contend::bench::keyfile {
namespace {

constexpr std::size_t kLongestShown = 60;

std::u32string decode(std::string_view text) {
  thread_local Converter converter("UTF-32LE", "UTF-8");
  std::string units;
  const bool is_utf8 = converter.append(text, units) == text.size();
  std::u32string letters(is_utf8 ? units.size() / 4 : text.size(), 0);
  if (is_utf8) {
    std::memcpy(letters.data(), units.data(), units.size());
  } else {
    std::transform(text.begin(), text.end(), letters.begin(), [](unsigned char c) { return c; });
  }
  return letters;
}

std::string encode(const std::u32string& letters) {
  thread_local Converter converter("UTF-8", "UTF-32LE");
  std::string text;
  converter.append({reinterpret_cast<const char*>(letters.data()), 4 * letters.size()}, text);
  return text;
}

}  // namespace

Converter::Converter(const char* to, const char* from) : handle_(iconv_open(to, from)) {
  if (reinterpret_cast<std::intptr_t>(handle_) == -1) {
    refuse("this system's iconv cannot convert {} to {}", from, to);
  }
}

std::size_t Converter::append(std::string_view bytes, std::string& out) {
  if (bytes.empty()) return 0;
  std::size_t left = bytes.size(), room = 4 * left;
  out.resize(out.size() + room);
  char* from = const_cast<char*>(bytes.data());  // iconv does not write to it
  char* to = &out[out.size() - room];
  iconv(handle_, &from, &left, &to, &room);
  out.resize(out.size() - room);
  return bytes.size() - left;
}

std::string lower_case(std::string_view text) {
  // Not the user's locale, so that a name matches in the same way everywhere.
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::u32string letters = decode(text);
  for (char32_t& letter : letters) {
    letter = unicode != nullptr ? towlower_l(letter, unicode) : std::towlower(letter);
  }
  return encode(letters);
}

std::string shown(std::string_view text) {
  std::u32string letters = decode(text);
  if (letters.size() > kLongestShown) letters = letters.substr(0, kLongestShown) + U"...";
  for (char32_t& letter : letters) {
    if (letter < 0x20 || (letter >= 0x7f && letter < 0xa0)) letter = letter == '\t' ? ' ' : '?';
  }
  return fmt::format("'{}'", encode(letters));
}

}  // namespace contend::bench::keyfile
