// Rounds counts and addresses up.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace contend::detail {

__host__ __device__ constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) {
  return (a + b - 1) / b;
}

// A caller's temporary storage may have any alignment, so sizes include `alignment` as slack.
template <class T>
T* align_temp(void* temp, std::size_t alignment = alignof(T)) {
  const auto address = reinterpret_cast<std::uintptr_t>(temp);
  return reinterpret_cast<T*>((address + alignment - 1) / alignment * alignment);
}

}  // namespace contend::detail
