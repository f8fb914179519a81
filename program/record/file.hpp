// An open file, whose every failure is a UsageError that names it and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace contend::bench {

[[noreturn]] void cannot_write(const std::filesystem::path& path, const std::string& cause);

[[noreturn]] void refuse_to_replace(const std::filesystem::path& path);

// Whether there is no file, or an empty one such as mktemp makes.
bool holds_nothing(const std::filesystem::path& path);

std::string read_file(const std::filesystem::path& path);

class File {
 public:
  // Owns `descriptor`, the result of a call that has just set errno if it is negative.
  File(int descriptor, std::filesystem::path name);
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  // A file in memory that holds `bytes`, to be read from its start. Children inherit it.
  static File in_memory(std::string_view bytes);

  void write(std::string_view bytes) const;
  void truncate(std::size_t size) const;
  // Returns once what was written is on the disk.
  void sync() const;

  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  void check(bool succeeded) const;

  int descriptor_;
  std::filesystem::path name_;
};

}  // namespace contend::bench
