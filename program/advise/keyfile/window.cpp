#include "program/advise/keyfile/window.hpp"

#include <array>

#include "program/advise/keyfile/refuse.hpp"

namespace contend::bench::keyfile {
namespace {

using namespace std::string_view_literals;

// UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
constexpr std::array<std::pair<std::string_view, const char*>, 5> kMarks{{
    {"\xff\xfe\0\0"sv, "UTF-32LE"},
    {"\0\0\xfe\xff"sv, "UTF-32BE"},
    {"\xff\xfe", "UTF-16LE"},
    {"\xfe\xff", "UTF-16BE"},
    {"\xef\xbb\xbf", nullptr},
}};

}  // namespace

Window::Window(Source& source) : source_(source) {
  for (const auto& [mark, encoding] : kMarks) {
    if (source.peek(mark.size()) != mark) continue;
    source.skip(mark.size());
    if (encoding != nullptr) converter_.emplace("UTF-8", encoding);
    break;
  }
  while (!full() && advance(0)) {
  }
  if (text_.find('\0') != std::string::npos) {
    refuse(
        "it holds zero bytes, so it is neither text nor .npy; give --dtype for raw binary, or "
        "save UTF-16 with a byte-order mark");
  }
}

bool Window::advance(std::size_t used) {
  text_.erase(0, used);
  whole_ -= used;
  if (ended_) return false;
  const std::string_view bytes = source_.peek(source_.chunk());
  if (bytes.empty()) {
    ended_ = true;
    if (!text_.empty() && text_.back() != '\n') text_ += '\n';
    whole_ = text_.size();
    return true;
  }
  std::size_t taken = bytes.size();
  if (converter_) {
    taken = converter_->append(bytes, text_);
  } else {
    text_ += bytes;
  }
  if (taken == 0) {
    refuse("offset {}: a character is invalid or cut short; if this is raw binary, give --dtype",
           source_.offset());
  }
  source_.skip(taken);
  // A CR at the very end may be half of a CRLF.
  const std::string_view settled(text_.data(), text_.size() - (text_.ends_with('\r') ? 1 : 0));
  whole_ = settled.find_last_of("\r\n") + 1;
  return true;
}

}  // namespace contend::bench::keyfile
