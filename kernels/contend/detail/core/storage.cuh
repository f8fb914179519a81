// Cuts a caller's temporary storage into arrays. With none, it only counts the bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "contend/detail/host_calls.cuh"

namespace contend::detail {

class Storage {
 public:
  // `temp` may have any alignment, or be null.
  Storage(void* temp, std::size_t& temp_bytes)
      : start_((reinterpret_cast<std::uintptr_t>(temp) + kLine - 1) / kLine * kLine),
        given_(&temp_bytes) {}

  // Whether the caller only asks for the size.
  bool is_query() const { return start_ == 0; }

  // Each array starts on a cache line.
  template <class T>
  T* take(std::int64_t size) {
    T* array = reinterpret_cast<T*>(start_ + taken_);
    taken_ += (size * sizeof(T) + kLine - 1) / kLine * kLine;
    return array;
  }

  // For an array that only makes the call quicker. It is null if the caller gave no room for it.
  template <class T>
  T* take_if_there_is_room() {
    Storage more = *this;
    T* array = more.take<T>(1);
    if (!is_query() && *given_ < more.needed()) return nullptr;
    *this = more;
    return array;
  }

  // Call it once all arrays are taken. It answers a query, or else runs `work` if they fit.
  template <class Work>
  CONTEND_HIDDEN cudaError_t then(Work work) const {
    if (!is_query()) return *given_ < needed() ? cudaErrorInvalidValue : work();
    *given_ = needed();
    return cudaSuccess;
  }

  // For a call that has nothing to do.
  cudaError_t unused() const {
    if (is_query()) *given_ = 1;
    return cudaSuccess;
  }

 private:
  static constexpr std::size_t kLine = 128;

  std::size_t needed() const { return taken_ == 0 ? 1 : taken_ + kLine - 1; }

  std::uintptr_t start_;
  std::size_t* given_;
  std::size_t taken_ = 0;
};

}  // namespace contend::detail
