#pragma once

#include "common/index.cuh"

namespace contend::bench {

// The last step after sorting and reducing runs: each distinct key's total goes to its place.
template <class T>
__global__ void place_totals(const u32* keys, const T* totals, const int* runs, T* output) {
  if (const i64 i = thread_index(); i < *runs) output[keys[i]] = totals[i];
}

}  // namespace contend::bench
