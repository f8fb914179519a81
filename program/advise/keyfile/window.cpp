#include "program/advise/keyfile/window.hpp"

#include "program/advise/keyfile/refuse.hpp"

namespace contend::bench::keyfile {

Window::Window(Source& source) : source_(source), decoder_(source.peek(Source::kChunk)) {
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
  source_.skip(decoder_.append(bytes, text_));
  // A CR at the very end may be half of a CRLF.
  const std::string_view settled(text_.data(), text_.size() - (text_.ends_with('\r') ? 1 : 0));
  whole_ = settled.find_last_of("\r\n") + 1;
  return true;
}

}  // namespace contend::bench::keyfile
