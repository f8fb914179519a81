// The kernel that this repository ships. It knows nothing of Contend.
#pragma once

inline constexpr int kScatterThreads = 256;

template <class Value>
__global__ void scatter_add(const unsigned* keys, const Value* values, long n, Value* cells) {
  const long i = long{blockIdx.x} * kScatterThreads + threadIdx.x;
  if (i < n) atomicAdd(&cells[keys[i]], values[i]);
}
