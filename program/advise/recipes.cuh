// The code that `contend advise` prints. It is compiled in as text, and the tests run it.
#pragma once

// recipe histogram/global
// Clear the counts, then launch a few blocks per SM.
template <class Key>
__global__ void count_with_atomics(const Key* keys, size_t n, unsigned* counts) {
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  for (size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x; i < n; i += threads) {
    atomicAdd(counts + keys[i], 1U);
  }
}

// recipe histogram/cub
#include <cub/device/device_histogram.cuh>

// Call it with a null `temp` to learn `bytes`, allocate those once, and call it again.
template <class Key>
cudaError_t count_with_cub(void* temp, size_t& bytes, const Key* keys, int n, unsigned* counts,
                           int bins) {
  return cub::DeviceHistogram::HistogramEven(temp, bytes, keys, counts, bins + 1, 0, bins, n);
}

// recipe histogram/cub_float
#include <cub/device/device_histogram.cuh>

// Float levels spare CUB a 64-bit division per key, and are exact up to 2^24 bins.
// Call it with a null `temp` to learn `bytes`, allocate those once, and call it again.
template <class Key>
cudaError_t count_with_float_levels(void* temp, size_t& bytes, const Key* keys, int n,
                                    unsigned* counts, int bins) {
  return cub::DeviceHistogram::HistogramEven(temp, bytes, keys, counts, bins + 1, 0.0F,
                                             static_cast<float>(bins), n);
}

// recipe histogram/tuned
#include <contend/histogram.cuh>

// Call it with a null `temp` to learn `bytes`, allocate those once, and call it again.
template <class Key>
cudaError_t count_with_contend(void* temp, size_t& bytes, const Key* keys, int n, unsigned* counts,
                               int bins) {
  return contend::histogram(temp, bytes, keys, n, counts, bins);
}

// recipe histogram/warp_merged
#include <contend/warp.cuh>

// Clear the counts, then launch a few blocks per SM.
template <class Key>
__global__ void count_by_warp(const Key* keys, size_t n, unsigned* counts) {
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  for (size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x; i < n; i += threads) {
    contend::warp_add(counts + keys[i], 1);
  }
}

// recipe histogram/sort_runs
#include <cub/cub.cuh>

// Gives each of the `*runs` distinct keys and its count. `sorted` has room for n keys.
// Call it with a null `temp` to learn `bytes`, allocate those once, and call it again.
inline cudaError_t count_by_sorting(void* temp, size_t& bytes, const unsigned* keys, int n,
                                    int key_bits, unsigned* sorted, unsigned* distinct,
                                    unsigned* counts, int* runs) {
  size_t sort = bytes, encode = bytes;
  const auto status = cub::DeviceRadixSort::SortKeys(temp, sort, keys, sorted, n, 0, key_bits);
  const auto next =
      cub::DeviceRunLengthEncode::Encode(temp, encode, sorted, distinct, counts, runs, n);
  bytes = sort > encode ? sort : encode;
  return status != cudaSuccess ? status : next;
}

// recipe scatter/sort_reduce
#include <cub/cub.cuh>

// Gives each of the `*runs` distinct keys and its sum. The sorted arrays have room for n items.
// Call it with a null `temp` to learn `bytes`, allocate those once, and call it again.
template <class Value>
cudaError_t add_by_sorting(void* temp, size_t& bytes, const unsigned* keys, const Value* values,
                           int n, int key_bits, unsigned* sorted_keys, Value* sorted_values,
                           unsigned* distinct, Value* sums, int* runs) {
  size_t sort = bytes, reduce = bytes;
  const auto status = cub::DeviceRadixSort::SortPairs(temp, sort, keys, sorted_keys, values,
                                                      sorted_values, n, 0, key_bits);
  const auto next = cub::DeviceReduce::ReduceByKey(
      temp, reduce, sorted_keys, distinct, sorted_values, sums, runs, cuda::std::plus<>{}, n);
  bytes = sort > reduce ? sort : reduce;
  return status != cudaSuccess ? status : next;
}

// recipe scatter/global
// One thread per item. For 64-bit integers, use unsigned long long.
template <class Value>
__global__ void add_with_atomics(const unsigned* keys, const Value* values, size_t n,
                                 Value* cells) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i < n) atomicAdd(cells + keys[i], values[i]);
}

// recipe scatter/global_paired
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// One thread per item. Pair is __half2 or __nv_bfloat162, so allocate an even number of cells.
template <class Pair, class Value>
__global__ void add_in_pairs(const unsigned* keys, const Value* values, size_t n, Value* cells) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i >= n) return;
  const Value zero(0.0F);
  atomicAdd(reinterpret_cast<Pair*>(cells) + keys[i] / 2,
            keys[i] % 2 == 0 ? Pair(values[i], zero) : Pair(zero, values[i]));
}

// recipe scatter/tuned
#include <contend/scatter.cuh>

// Call it with a null `temp` to learn `bytes`, allocate those once, and call it again.
template <class Value>
cudaError_t add_with_contend(void* temp, size_t& bytes, const unsigned* keys, const Value* values,
                             int n, Value* cells, int bins) {
  return contend::scatter_add(temp, bytes, keys, values, n, cells, bins);
}

// recipe scatter/warp_merged
#include <contend/warp.cuh>

// One thread per item.
template <class Value>
__global__ void add_by_warp(const unsigned* keys, const Value* values, size_t n, Value* cells) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i < n) contend::warp_add(cells + keys[i], values[i]);
}

// recipe rows/global
#include <cuda_bf16.h>

// Word is float, or __nv_bfloat162 for a pair of bf16, and a row has `words` of them. Each thread
// adds four words, so launch at least n * words / 4 threads. n * words must be below 2^31.
template <class Word, class Key>
__global__ void add_rows_with_atomics(const Key* keys, const Word* values, unsigned n,
                                      unsigned words, Word* output) {
  for (unsigned k = 0; k < 4; ++k) {
    const unsigned word = (blockIdx.x * 4 + k) * blockDim.x + threadIdx.x;
    if (word / words >= n) return;
    const size_t row = keys[word / words];
    atomicAdd(output + row * words + word % words, __ldcs(values + word));
  }
}

// recipe rows/tuned
#include <contend/scatter_rows.cuh>

// It adds to `output`, and skips keys outside [0, rows).
// Call it with a null `temp` to learn `bytes`, allocate those once, and call it again.
template <class Key, class Value>
cudaError_t add_rows_with_contend(void* temp, size_t& bytes, const Key* keys, const Value* values,
                                  int n, Value* output, int rows, int width) {
  return contend::scatter_add_rows(temp, bytes, keys, values, n, output, rows, width);
}

// recipe rows/tuned_deterministic
#include <contend/scatter_rows.cuh>

// It adds to `output`, and skips keys outside [0, rows).
// Call it with a null `temp` to learn `bytes`, allocate those once, and call it again.
template <class Key, class Value>
cudaError_t add_rows_in_fixed_order(void* temp, size_t& bytes, const Key* keys, const Value* values,
                                    int n, Value* output, int rows, int width) {
  return contend::scatter_add_rows<contend::summation::deterministic>(temp, bytes, keys, values, n,
                                                                      output, rows, width);
}

// recipe ignore/replacing
// Run this first, with one thread per key, and pass on `replaced` in place of the keys. For each
// further key to ignore, run it again on `replaced`.
template <class Key>
__global__ void replace_ignored(const Key* keys, size_t n, Key ignored, unsigned bins,
                                unsigned* replaced) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i >= n) return;
  const bool keep = keys[i] != ignored && static_cast<size_t>(keys[i]) < bins;
  replaced[i] = keep ? static_cast<unsigned>(keys[i]) : bins;
}

// recipe ignore/sorting
// Ignored keys are sorted too. Pass 32 as `key_bits`, or they would mix with other keys, and leave
// out each run whose key is not below the number of bins. More bits take longer than was measured.

// recipe histogram/global/checked
// Clear the counts, then launch a few blocks per SM. It skips keys outside [0, bins).
template <class Key>
__global__ void count_valid_with_atomics(const Key* keys, size_t n, unsigned* counts, size_t bins) {
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  for (size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x; i < n; i += threads) {
    const size_t key = keys[i];  // a negative key becomes a large one
    if (key < bins) atomicAdd(counts + key, 1U);
  }
}

// recipe histogram/warp_merged/checked
#include <contend/warp.cuh>

// Clear the counts, then launch a few blocks per SM. It skips keys outside [0, bins).
template <class Key>
__global__ void count_valid_by_warp(const Key* keys, size_t n, unsigned* counts, size_t bins) {
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  for (size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x; i < n; i += threads) {
    const size_t key = keys[i];  // a negative key becomes a large one
    if (key < bins) contend::warp_add(counts + key, 1);
  }
}

// recipe scatter/global/checked
// One thread per item. It skips keys outside [0, bins). For 64-bit integers, use unsigned long
// long.
template <class Key, class Value>
__global__ void add_valid_with_atomics(const Key* keys, const Value* values, size_t n, Value* cells,
                                       size_t bins) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i >= n) return;
  const size_t key = keys[i];  // a negative key becomes a large one
  if (key < bins) atomicAdd(cells + key, values[i]);
}

// recipe scatter/global_paired/checked
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// One thread per item. It skips keys outside [0, bins). Pair is __half2 or __nv_bfloat162, so
// allocate an even number of cells.
template <class Pair, class Key, class Value>
__global__ void add_valid_in_pairs(const Key* keys, const Value* values, size_t n, Value* cells,
                                   size_t bins) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i >= n) return;
  const size_t key = keys[i];  // a negative key becomes a large one
  if (key >= bins) return;
  const Value zero(0.0F);
  atomicAdd(reinterpret_cast<Pair*>(cells) + key / 2,
            key % 2 == 0 ? Pair(values[i], zero) : Pair(zero, values[i]));
}

// recipe scatter/tuned/checked
#include <contend/scatter.cuh>

// It skips keys outside [0, bins).
// Call it with a null `temp` to learn `bytes`, allocate those once, and call it again.
template <class Key, class Value>
cudaError_t add_valid_with_contend(void* temp, size_t& bytes, const Key* keys, const Value* values,
                                   int n, Value* cells, int bins) {
  return contend::scatter_add(temp, bytes, keys, values, n, cells, bins);
}

// recipe scatter/warp_merged/checked
#include <contend/warp.cuh>

// One thread per item. It skips keys outside [0, bins).
template <class Key, class Value>
__global__ void add_valid_by_warp(const Key* keys, const Value* values, size_t n, Value* cells,
                                  size_t bins) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i >= n) return;
  const size_t key = keys[i];  // a negative key becomes a large one
  if (key < bins) contend::warp_add(cells + key, values[i]);
}

// recipe rows/global/checked
#include <cuda_bf16.h>

// Word is float, or __nv_bfloat162 for a pair of bf16, and a row has `words` of them. Each thread
// adds four words, so launch at least n * words / 4 threads. n * words must be below 2^31.
// It skips keys outside [0, rows).
template <class Word, class Key>
__global__ void add_valid_rows_with_atomics(const Key* keys, const Word* values, unsigned n,
                                            unsigned words, Word* output, size_t rows) {
  for (unsigned k = 0; k < 4; ++k) {
    const unsigned word = (blockIdx.x * 4 + k) * blockDim.x + threadIdx.x;
    if (word / words >= n) return;
    const size_t row = keys[word / words];  // a negative key becomes a large one
    if (row < rows) atomicAdd(output + row * words + word % words, __ldcs(values + word));
  }
}
