#include "folder.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace contend::trace {
namespace {

void require(bool written) {
  if (!written) throw std::system_error(errno, std::generic_category(), "cannot write the trace");
}

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

}  // namespace

Folder::Folder(const std::string& parent) : path_(parent + "/process-XXXXXX") {
  require(mkdtemp(path_.data()) != nullptr);
  log_ = create("log");
  // The blocks are allocated now, since a full disk would otherwise end the program with SIGBUS.
  const std::string zeros(kMostShapes * sizeof(std::uint64_t), 0);
  const int file = create("launches");
  void* counts = write_all(file, zeros)
                     ? mmap(nullptr, zeros.size(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  close(file);
  require(counts != MAP_FAILED);
  launches_ = static_cast<std::uint64_t*>(counts);
}

int Folder::create(const std::string& name) const {
  const int file = open((path_ + "/" + name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  require(file >= 0);
  return file;
}

void Folder::append(const std::string& line) const { write_all(log_, line); }

int Folder::save(const char* extension, std::initializer_list<std::string_view> parts) {
  const int file = create(std::to_string(++files_) + extension);
  bool written = true;
  for (const std::string_view part : parts) written = written && write_all(file, part);
  close(file);
  require(written);
  return files_;
}

}  // namespace contend::trace
