#include "program/text/strings.hpp"

#include <clocale>
#include <cwctype>
#include <filesystem>
#include <nlohmann/json.hpp>

namespace contend::bench {
namespace {

// `path` is the one converter between UTF-8 and UTF-32 that the standard has not deprecated.
std::u32string letters_of(std::string_view text) {
  return std::filesystem::path(valid_utf8(text)).u32string();
}

std::string utf8_of(const std::u32string& letters) {
  return std::filesystem::path(letters).string();
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

std::string valid_utf8(std::string_view text) {
  using nlohmann::json;
  return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

std::string lower_case(std::string_view text) {
  // Not the user's locale, so that a name matches in the same way everywhere.
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::u32string letters = letters_of(text);
  for (char32_t& letter : letters) {
    letter = unicode != nullptr ? towlower_l(letter, unicode) : std::towlower(letter);
  }
  return utf8_of(letters);
}

std::string shown(std::string_view text, std::size_t longest) {
  std::u32string letters = letters_of(text);
  if (letters.size() > longest) letters = letters.substr(0, longest) + U"...";
  for (char32_t& letter : letters) {
    if (letter < 0x20 || (letter >= 0x7f && letter < 0xa0)) letter = letter == '\t' ? ' ' : '?';
  }
  return utf8_of(U'\'' + letters + U'\'');
}

}  // namespace contend::bench
