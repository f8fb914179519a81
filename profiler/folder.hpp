// One process's folder, as trace.hpp describes it. Nothing is buffered, so a crash loses nothing.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

namespace contend::trace {

class Folder {
 public:
  static constexpr std::size_t kMostShapes = 1 << 16;

  // Throws std::system_error, as save() does.
  explicit Folder(const std::string& parent);

  template <class... Fields>
  void log(const char* event, const Fields&... fields) const {
    std::string line = event;
    ((line += '\t', line += text_of(fields)), ...);
    append(line + '\n');
  }

  // Writes a new file, and returns the number in its name.
  int save(const char* extension, std::initializer_list<std::string_view> parts);

  [[nodiscard]] std::uint64_t& launches(std::size_t shape) const { return launches_[shape]; }

 private:
  template <class Field>
  static std::string text_of(const Field& field) {
    if constexpr (std::is_integral_v<Field>) {
      return std::to_string(field);
    } else {
      return field;
    }
  }

  [[nodiscard]] int create(const std::string& name) const;
  void append(const std::string& line) const;

  std::string path_;
  int log_ = -1;
  int files_ = 0;
  std::uint64_t* launches_ = nullptr;
};

}  // namespace contend::trace
