// Cuts a caller's temporary storage into arrays. With none, it only counts the bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "contend/detail/rounding.cuh"

namespace contend::detail {

class Storage {
 public:
  // `temp` may have any alignment, or be null.
  explicit Storage(void* temp)
      : start_(reinterpret_cast<std::uintptr_t>(align_temp<char>(temp, kLine))) {}

  // Each array starts on a cache line.
  template <class T>
  T* take(std::int64_t size) {
    T* array = reinterpret_cast<T*>(start_ + taken_);
    taken_ += (size * sizeof(T) + kLine - 1) / kLine * kLine;
    return array;
  }

  // What a caller must give, whatever its alignment.
  std::size_t bytes() const { return taken_ == 0 ? 1 : taken_ + kLine - 1; }

 private:
  static constexpr std::size_t kLine = 128;

  std::uintptr_t start_;
  std::size_t taken_ = 0;
};

}  // namespace contend::detail
