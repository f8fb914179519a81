#include "program/advise/keyfile/source.hpp"

#include "program/advise/keyfile/refuse.hpp"

namespace contend::bench::keyfile {

std::string_view Source::peek(std::size_t count) {
  if (const std::size_t held = ahead_.size(); held < count) {
    ahead_.resize(count);
    stream_.read(&ahead_[held], static_cast<std::streamsize>(count - held));
    ahead_.resize(held + stream_.gcount());
    if (stream_.bad()) refuse("offset {}: reading failed", offset_ + ahead_.size());
  }
  return std::string_view(ahead_).substr(0, count);
}

void Source::skip(std::size_t count) {
  ahead_.erase(0, count);
  offset_ += count;
}

std::optional<std::uint64_t> Source::bytes_left() const {
  if (!size_ || *size_ < offset_) return std::nullopt;
  return *size_ - offset_;
}

void Source::report(const KeyProgress& progress) {
  if (!progress || offset_ - reported_ < 64 * chunk_) return;
  reported_ = offset_;
  progress("reading",
           bytes_left() ? static_cast<double>(offset_) / static_cast<double>(*size_) : 0);
}

}  // namespace contend::bench::keyfile
