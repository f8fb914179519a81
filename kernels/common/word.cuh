// A value as the plain word that holds its bits.
#pragma once

#include <cstring>
#include <type_traits>

#include "common/index.cuh"

namespace contend::bench {

template <class T>
using WordOf = std::conditional_t<sizeof(T) == 2, unsigned short,
                                  std::conditional_t<sizeof(T) == 4, u32, u64>>;

// std::bit_cast, which CUDA 12's 16-bit floats do not allow.
template <class To, class From>
__device__ To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(to));
  return to;
}

}  // namespace contend::bench
