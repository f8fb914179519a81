#include "program/record/file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "harness/system.hpp"
#include "program/output.hpp"

namespace contend::bench {

void cannot_write(const std::filesystem::path& path, const std::string& cause) {
  throw UsageError(fmt::format("cannot write {}: {}", path.string(), cause));
}

void refuse_to_replace(const std::filesystem::path& path) {
  throw UsageError(path.string() +
                   " is not Contend's, or is damaged, and this run would replace it. Move it, or "
                   "give another --out.");
}

bool holds_nothing(const std::filesystem::path& path) {
  std::error_code error;  // the write that follows names the cause
  if (!std::filesystem::exists(std::filesystem::symlink_status(path, error))) return true;
  return std::filesystem::file_size(path, error) == 0;
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file)
    throw UsageError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

File::File(int descriptor, std::filesystem::path name)
    : descriptor_(descriptor), name_(std::move(name)) {
  check(descriptor_ >= 0);
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

File File::in_memory(std::string_view bytes) {
  File file(open_memory_file(), "a worker's input");
  file.write(bytes);
  file.check(lseek(file.descriptor_, 0, SEEK_SET) == 0);
  return file;
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    check(written >= 0);
    bytes.remove_prefix(written);
  }
}

void File::truncate(std::size_t size) const {
  check(ftruncate(descriptor_, static_cast<off_t>(size)) == 0);
}

// EINVAL means that the file system does not support syncing.
void File::sync() const { check(fdatasync(descriptor_) == 0 || errno == EINVAL); }

void File::check(bool succeeded) const {
  if (!succeeded) cannot_write(name_, std::strerror(errno));
}

}  // namespace contend::bench
