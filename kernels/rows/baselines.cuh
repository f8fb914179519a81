// Adding rows with atomics: out[keys[i], :] += values[i, :]. Rows have no gaps between them.
#pragma once

#include "common/index.cuh"
#include "contend/detail/core/row_source.cuh"

namespace contend::bench {

template <class Value>
struct RowsToAdd {
  using Element = Value;

  // The values as one array of words, with `words` of them in a row.
  template <class Word>
  __device__ Word word(u32 index, u32 /*words*/) const {
    return __ldcs(reinterpret_cast<const Word*>(values) + index);
  }

  __device__ auto vector(i64 i, u32 column) const {
    return detail::load_once<detail::kItemsPerLoad<Value>>(values + i * width + column);
  }

  const i64* keys;
  const Value* values;
  Value* output;
  u32 n;
  u32 width;
};

// Row i is row sources[i] of a table, times weights[i] if kWeighted. A row of the table is read
// many times, so these loads leave it in the cache.
template <bool kWeighted>
struct RowsToGather {
  using Element = float;

  __device__ const float* row(i64 i) const { return table + __ldg(sources + i) * width; }
  __device__ float weight(i64 i) const { return kWeighted ? __ldg(weights + i) : 1; }

  template <class Word>
  __device__ Word word(u32 index, u32 words) const {
    return weight(index / words) * __ldg(row(index / words) + index % words);
  }

  __device__ detail::Vector<float, 4> vector(i64 i, u32 column) const {
    const float4 loaded = __ldg(reinterpret_cast<const float4*>(row(i) + column));
    const float by = weight(i);
    return {{by * loaded.x, by * loaded.y, by * loaded.z, by * loaded.w}};
  }

  const i64* keys;
  const i64* sources;
  const float* weights;
  const float* table;
  float* output;
  u32 n;
  u32 width;
};

constexpr u32 kWordsPerThread = 4;

// Calls update(address, word) for each four bytes of the rows.
template <class Word, class Rows, class Update>
__device__ void update_words(const Rows& rows, Update update) {
  const u32 words = rows.width * sizeof(typename Rows::Element) / 4;
#pragma unroll
  for (u32 k = 0; k < kWordsPerThread; ++k) {
    const u32 word = (blockIdx.x * kWordsPerThread + k) * blockDim.x + threadIdx.x;
    if (word / words >= rows.n) return;
    update(reinterpret_cast<Word*>(rows.output) + __ldg(rows.keys + word / words) * words +
               word % words,
           rows.template word<Word>(word, words));
  }
}

// One atomic per four bytes, which is a float or a pair of 16-bit floats. A scalar 16-bit add would
// be a compare-and-swap loop.
template <class Rows>
__global__ void add_words(Rows rows) {
  using Word = std::conditional_t<sizeof(typename Rows::Element) == 4, float, __nv_bfloat162>;
  update_words<Word>(rows, [](Word* to, Word word) { atomicAdd(to, word); });
}

// A minimum or maximum, by one of the ways in common/keep.cuh. No atomic takes a vector of floats.
template <class Keep>
__global__ void keep_elements(RowsToAdd<float> rows) {
  update_words<float>(rows, Keep{});
}

// From sm_90, one atomic adds 16 bytes.
template <class Value, int N>
__device__ void add_vector([[maybe_unused]] Value* to,
                           [[maybe_unused]] const detail::Vector<float, N>& sums) {
#if __CUDA_ARCH__ >= 900
  const float* s = sums.items;
  if constexpr (N == 4) {
    asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(to), "f"(s[0]), "f"(s[1]),
                 "f"(s[2]), "f"(s[3]));
  } else {
    const auto pair = [&](int i) {
      const __nv_bfloat162_raw raw = __floats2bfloat162_rn(s[i], s[i + 1]);
      return u32{raw.x} | u32{raw.y} << 16;
    };
    asm volatile("red.global.add.noftz.v4.bf16x2 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(pair(0)),
                 "r"(pair(2)), "r"(pair(4)), "r"(pair(6)));
  }
#endif
}

// A thread takes one 16-byte column of `kRows` rows, and merges neighbours with equal keys. It wins
// where the output fits the L2 cache and no row is hot.
template <int kRows, class Rows>
__global__ void add_vectors(Rows rows) {
  using Value = typename Rows::Element;
  constexpr int N = detail::kItemsPerLoad<Value>;
  constexpr int kInFlight = 8;
  const u32 thread = blockIdx.x * blockDim.x + threadIdx.x;
  const u32 column = thread % (rows.width / N) * N;
  const u32 first = thread / (rows.width / N) * kRows;
  if (first >= rows.n) return;
  const u32 end = min(first + kRows, rows.n);
  detail::Vector<float, N> sums{};
  u32 key = rows.keys[first];
  for (u32 batch = first; batch < end; batch += kInFlight) {
    u32 keys[kInFlight];
    detail::Vector<Value, N> loaded[kInFlight];
#pragma unroll
    for (u32 k = 0; k < kInFlight; ++k) {
      const i64 i = min(batch + k, end - 1);
      keys[k] = rows.keys[i];
      loaded[k] = rows.vector(i, column);
    }
#pragma unroll
    for (u32 k = 0; k < kInFlight; ++k) {
      if (batch + k >= end) break;
      if (keys[k] != key) {
        add_vector(rows.output + i64{key} * rows.width + column, sums);
        sums = {};
        key = keys[k];
      }
      for (int e = 0; e < N; ++e) sums.items[e] += detail::to_sum(loaded[k].items[e]);
    }
  }
  add_vector(rows.output + i64{key} * rows.width + column, sums);
}

constexpr int kBulkThreads = 256;
constexpr u32 kBulkVectors = 4 * kBulkThreads;

// From sm_90. A block stages 16 KiB of the values in shared memory, and a bulk reduction adds each
// row of them, or part of a row, to the output.
template <class Value>
__global__ void add_in_bulk([[maybe_unused]] RowsToAdd<Value> rows) {
#if __CUDA_ARCH__ >= 900
  __shared__ uint4 staged[kBulkVectors];
  const u32 vectors = rows.width / detail::kItemsPerLoad<Value>;
  const u32 begin = blockIdx.x * kBulkVectors;
  const u32 end = min(begin + kBulkVectors, rows.n * vectors);
  const auto* values = reinterpret_cast<const uint4*>(rows.values);
  uint4 loaded[kBulkVectors / kBulkThreads];
#pragma unroll
  for (u32 k = 0; k < kBulkVectors / kBulkThreads; ++k)
    loaded[k] = __ldcs(values + min(begin + k * kBulkThreads + threadIdx.x, end - 1));
#pragma unroll
  for (u32 k = 0; k < kBulkVectors / kBulkThreads; ++k)
    staged[k * kBulkThreads + threadIdx.x] = loaded[k];
  // The bulk reduction sees ordinary stores only after this fence.
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();

  // A warp issues its lanes' reductions one at a time, so neighbouring rows go to different warps.
  constexpr u32 kWarps = kBulkThreads / detail::kWarp;
  const u32 turn = threadIdx.x % detail::kWarp * kWarps + threadIdx.x / detail::kWarp;
  for (u32 i = begin / vectors + turn; i * vectors < end; i += kBulkThreads) {
    const u32 first = max(begin, i * vectors);
    const u32 bytes = (min(end, (i + 1) * vectors) - first) * sizeof(uint4);
    const auto from = static_cast<u32>(__cvta_generic_to_shared(staged + (first - begin)));
    uint4* to = reinterpret_cast<uint4*>(rows.output) + rows.keys[i] * vectors + first % vectors;
    if constexpr (sizeof(Value) == 4) {
      asm volatile(
          "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], %2;" ::"l"(to),
          "r"(from), "r"(bytes)
          : "memory");
    } else {
      asm volatile(
          "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.noftz.bf16 [%0], [%1], %2;" ::"l"(
              to),
          "r"(from), "r"(bytes)
          : "memory");
    }
  }
  // The shared memory must last until it has been read.
  asm volatile("cp.async.bulk.commit_group;");
  asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
#endif
}

}  // namespace contend::bench
