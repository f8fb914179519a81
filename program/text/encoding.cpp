#include "program/text/encoding.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <magic.h>

#include <clocale>
#include <cstring>
#include <cwctype>

namespace contend::bench {
namespace {

constexpr std::size_t kLongestShown = 60;

// The encoding of the first line. Later lines cannot tell more about UTF-16 and UTF-32, which start
// with a byte-order mark, but a control character in one would make libmagic answer "binary".
std::string encoding_of(std::string_view bytes) {
  constexpr int kOtherTests = MAGIC_NO_CHECK_BUILTIN & ~MAGIC_NO_CHECK_ENCODING;
  thread_local const std::unique_ptr<magic_set, void (*)(magic_t)> magic(
      magic_open(MAGIC_MIME_ENCODING | kOtherTests), magic_close);
  if (!magic) throw std::bad_alloc();
  // The test for encodings is built in, so an empty database will do.
  thread_local const bool loaded = magic_load(magic.get(), "/dev/null") == 0;
  const std::string line = std::string(bytes.substr(0, bytes.find_first_of("\r\n"))) + '\n';
  const char* answer = loaded ? magic_buffer(magic.get(), line.data(), line.size()) : nullptr;
  if (answer == nullptr) throw BadText("libmagic failed to tell the encoding");
  const std::string name = answer;
  // Its other answers are "us-ascii" and several ways to say that it does not know.
  return name.starts_with("utf-") || name.starts_with("iso-") ? name : "utf-8";
}

std::shared_ptr<void> open_converter(const std::string& to, const std::string& from) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw BadText(fmt::format("this system's iconv cannot convert {} to {}", from, to));
  }
  return {converter, iconv_close};
}

// Returns how many bytes it used: it stops at a character that is invalid or cut short.
std::size_t convert(iconv_t converter, std::string_view bytes, std::string& out) {
  std::size_t left = bytes.size(), room = 4 * left;
  out.resize(out.size() + room);
  char* from = const_cast<char*>(bytes.data());  // iconv does not write to it
  char* to = &out[out.size() - room];
  iconv(converter, &from, &left, &to, &room);
  out.resize(out.size() - room);
  return bytes.size() - left;
}

// Each byte that is part of no character becomes a question mark.
std::u32string letters_of(std::string_view bytes) {
  const auto converter = open_converter("utf-32le", encoding_of(bytes));
  std::u32string letters;
  while (!bytes.empty()) {
    std::string units;
    const std::size_t used = convert(converter.get(), bytes.substr(0, 256), units);
    letters.resize(letters.size() + units.size() / 4);
    std::memcpy(&letters[letters.size() - units.size() / 4], units.data(), units.size());
    if (used == 0) letters += U'?';
    bytes.remove_prefix(used == 0 ? 1 : used);
  }
  return letters;
}

std::string utf8_of(const std::u32string& letters) {
  thread_local const auto converter = open_converter("utf-8", "utf-32le");
  std::string text;
  convert(converter.get(), {reinterpret_cast<const char*>(letters.data()), 4 * letters.size()},
          text);
  return text;
}

}  // namespace

Decoder::Decoder(std::string_view start) {
  const std::string encoding = encoding_of(start);
  if (encoding != "utf-8") converter_ = open_converter("utf-8", encoding);
}

std::size_t Decoder::append(std::string_view bytes, std::string& text) {
  const std::size_t start = text.size();
  std::size_t used = bytes.size();
  if (converter_) {
    used = convert(converter_.get(), bytes, text);
  } else {
    text += bytes;
  }
  if (used == 0 && !bytes.empty()) {
    throw BadText(fmt::format("offset {}: a character is invalid or cut short", offset_));
  }
  if (offset_ == 0 && std::string_view(text).substr(start).starts_with(kByteOrderMark)) {
    text.erase(start, kByteOrderMark.size());
  }
  offset_ += used;
  return used;
}

std::string decode(std::string_view bytes) {
  Decoder decoder(bytes);
  std::string text;
  while (!bytes.empty()) bytes.remove_prefix(decoder.append(bytes, text));
  return text;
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

std::string shown(std::string_view bytes) {
  std::u32string letters = letters_of(bytes);
  if (letters.size() > kLongestShown) letters = letters.substr(0, kLongestShown) + U"...";
  for (char32_t& letter : letters) {
    if (letter < 0x20 || (letter >= 0x7f && letter < 0xa0)) letter = letter == '\t' ? ' ' : '?';
  }
  return fmt::format("'{}'", utf8_of(letters));
}

}  // namespace contend::bench
