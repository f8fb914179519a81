#include "program/text/encoding.hpp"

#include <iconv.h>
#include <magic.h>

#include <clocale>
#include <cwctype>

namespace contend::bench {
namespace {

// Only the first line is judged: a control character anywhere makes libmagic answer "binary".
std::string encoding_of(std::string_view bytes) {
  constexpr int kOtherTests = MAGIC_NO_CHECK_BUILTIN & ~MAGIC_NO_CHECK_ENCODING;
  thread_local const std::shared_ptr<magic_set> magic(magic_open(MAGIC_MIME_ENCODING | kOtherTests),
                                                      magic_close);
  const std::string line = std::string(take_line(bytes)) + '\n';
  // The test for encodings is built in, so an empty database will do.
  thread_local const bool loaded = magic_load(magic.get(), "/dev/null") == 0;
  const char* answer = loaded ? magic_buffer(magic.get(), line.data(), line.size()) : nullptr;
  if (answer == nullptr) throw BadText("libmagic cannot determine the encoding");
  const std::string name = answer;
  // Its other answers are "us-ascii" and several ways to say that it does not know.
  return name.starts_with("utf-") || name.starts_with("iso-") ? name : "utf-8";
}

std::shared_ptr<void> open_converter(const std::string& to, const std::string& from) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) != -1) return {converter, iconv_close};
  throw BadText("this system's iconv cannot convert " + from + " to " + to);
}

// Returns how many bytes it used: it stops at a character that is invalid or cut short.
template <class Letter>
std::size_t convert(iconv_t converter, std::string_view bytes, std::basic_string<Letter>& out) {
  std::size_t left = bytes.size(), room = 4 * left;
  out.resize(out.size() + room / sizeof(Letter));
  char* from = const_cast<char*>(bytes.data());  // iconv does not write to it
  char* to = reinterpret_cast<char*>(out.data() + out.size()) - room;
  iconv(converter, &from, &left, &to, &room);
  out.resize(out.size() - room / sizeof(Letter));
  return bytes.size() - left;
}

// Each byte that is part of no character becomes a question mark.
std::u32string letters_of(std::string_view bytes) {
  const auto converter = open_converter("utf-32le", encoding_of(bytes));
  std::u32string letters;
  while (!bytes.empty()) {
    const std::size_t used = convert(converter.get(), bytes.substr(0, 256), letters);
    if (used == 0) letters += U'?';
    bytes.remove_prefix(used == 0 ? 1 : used);
  }
  return letters;
}

std::string utf8_of(const std::u32string& letters) {
  const std::string_view bytes(reinterpret_cast<const char*>(letters.data()), 4 * letters.size());
  thread_local const auto converter = open_converter("utf-8", "utf-32le");
  std::string text;
  convert(converter.get(), bytes, text);
  return text;
}

}  // namespace

Decoder::Decoder(std::string_view start) {
  if (const auto name = encoding_of(start); name != "utf-8")
    converter_ = open_converter("utf-8", name);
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

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

std::string lower_case(std::string_view bytes) {
  // Not the user's locale, so that a name matches in the same way everywhere.
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::u32string letters = letters_of(bytes);
  for (char32_t& letter : letters) {
    letter = unicode != nullptr ? towlower_l(letter, unicode) : std::towlower(letter);
  }
  return utf8_of(letters);
}

std::string shown(std::string_view bytes, std::size_t longest) {
  std::u32string letters = letters_of(bytes);
  if (letters.size() > longest) letters = letters.substr(0, longest) + U"...";
  for (char32_t& letter : letters) {
    if (letter < 0x20 || (letter >= 0x7f && letter < 0xa0)) letter = letter == '\t' ? ' ' : '?';
  }
  return utf8_of(U'\'' + letters + U'\'');
}

}  // namespace contend::bench
