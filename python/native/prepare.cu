// What may come before a scatter: copying `input` into the output, and a pass over the indices. One
// launch does both, since launches are most of a small call's time.
#include <algorithm>
#include <type_traits>

#include "contend/detail/launch.cuh"
#include "contend/detail/rounding.cuh"
#include "index_rule.cuh"

namespace contend::python {
namespace {

constexpr int kThreads = 256;
constexpr int kIndicesPerThread = 8;
constexpr int kIndicesPerBlock = kThreads * kIndicesPerThread;
// A launch takes the host less time than cudaMemcpyAsync, which copies large arrays faster.
constexpr std::size_t kMostBytesByKernel = 256 << 10;

template <class Index>
__global__ void copy_and_check(Copy copy, IndexCheck check) {
  const std::size_t word = blockIdx.x * std::size_t{kThreads} + threadIdx.x;
  if (word < copy.bytes / sizeof(std::uint16_t)) {
    static_cast<std::uint16_t*>(copy.to)[word] = static_cast<const std::uint16_t*>(copy.from)[word];
  }
  // From the end, so that the scatter finds the first indices still in the L2 cache.
  const std::int64_t first =
      std::int64_t{gridDim.x - 1 - blockIdx.x} * kIndicesPerBlock + threadIdx.x;
  Index indices[kIndicesPerThread];
#pragma unroll
  for (int k = 0; k < kIndicesPerThread; ++k) {
    const std::int64_t i = first + k * kThreads;
    indices[k] = i < check.index.size ? static_cast<const Index*>(check.index.data)[i] : 0;
  }
  bool outside = false;
#pragma unroll
  for (int k = 0; k < kIndicesPerThread; ++k) {
    const std::int64_t i = first + k * kThreads;
    auto row = static_cast<std::uint64_t>(indices[k]);
    if (std::is_signed_v<Index> && check.from_the_end != nullptr && i < check.index.size) {
      if (static_cast<std::int64_t>(row) < 0) row += check.rows;
      check.from_the_end[i] = static_cast<std::uint32_t>(row);
    }
    outside |= row >= check.rows;
  }
  if (outside) fail_for_index(check.call);
}

}  // namespace

cudaError_t prepare(cudaStream_t stream, Copy copy, const IndexCheck& check) {
  if (copy.bytes > kMostBytesByKernel) {
    CONTEND_TRY(cudaMemcpyAsync(copy.to, copy.from, copy.bytes, cudaMemcpyDeviceToDevice, stream));
    copy.bytes = 0;
  }
  const std::int64_t blocks =
      std::max(detail::ceil_div(copy.bytes / sizeof(std::uint16_t), kThreads),
               detail::ceil_div(check.index.size, kIndicesPerBlock));
  if (blocks == 0) return cudaSuccess;
  auto* kernel = copy_and_check<std::uint64_t>;
  if (check.index.type == Type::i64) kernel = copy_and_check<std::int64_t>;
  if (check.index.type == Type::u32) kernel = copy_and_check<std::uint32_t>;
  if (check.index.type == Type::i32) kernel = copy_and_check<std::int32_t>;
  return detail::launch(kernel, {blocks, kThreads}, stream, copy, check);
}

}  // namespace contend::python
