// What the output holds before a scatter.
#include <limits>

#include "grid.cuh"
#include "index_rule.cuh"
#include "types.cuh"

namespace contend::python {
namespace {

// A launch takes the host less time than cudaMemcpyAsync, which copies large arrays faster.
constexpr std::size_t kMostBytesByKernel = 4 << 20;

template <class Word>
__global__ void repeat_words(const Word* from, std::int64_t period, Word* to, std::int64_t n) {
  const std::int64_t i = own_item();
  if (i < n) to[i] = from[i < period ? i : i % period];
}

template <class Word>
cudaError_t launch_repeat(cudaStream_t stream, const Copy& copy) {
  const std::int64_t words = copy.to_bytes / sizeof(Word);
  repeat_words<<<blocks_for(words), kThreads, 0, stream>>>(static_cast<const Word*>(copy.from),
                                                           copy.from_bytes / sizeof(Word),
                                                           static_cast<Word*>(copy.to), words);
  return cudaGetLastError();
}

__global__ void mark_rows(RowKeys keys, std::int64_t n, bool* is_named, std::int64_t rows) {
  const std::int64_t i = own_item();
  if (i >= n) return;
  // Reading first keeps the stores to a hot row few.
  if (const unsigned row = keys[i]; row < rows && !is_named[row]) is_named[row] = true;
}

template <class Value>
__global__ void fill_marked_rows(const bool* is_named, Array output, Value value) {
  const std::int64_t i = own_item();
  const std::int64_t row = i / output.width;
  if (row < output.size && is_named[row])
    static_cast<Value*>(output.data)[row * output.stride + i % output.width] = value;
}

// What no value loses to.
template <class Value>
Value neutral(Reduction reduction) {
  if constexpr (std::is_integral_v<Value>) {
    using Limits = std::numeric_limits<Value>;
    return reduction == Reduction::max ? Limits::min() : Limits::max();
  } else {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    return static_cast<Value>(reduction == Reduction::max ? -kInfinity : kInfinity);
  }
}

}  // namespace

cudaError_t copy_start(cudaStream_t stream, const Copy& copy) {
  if (copy.to_bytes == 0) return cudaSuccess;
  if (copy.from_bytes > kMostBytesByKernel && copy.from_bytes == copy.to_bytes)
    return cudaMemcpyAsync(copy.to, copy.from, copy.to_bytes, cudaMemcpyDeviceToDevice, stream);
  // A power of two divides this only if it divides each.
  const std::uintptr_t all = reinterpret_cast<std::uintptr_t>(copy.from) |
                             reinterpret_cast<std::uintptr_t>(copy.to) | copy.from_bytes;
  if (all % sizeof(uint4) == 0) return launch_repeat<uint4>(stream, copy);
  if (all % sizeof(std::uint32_t) == 0) return launch_repeat<std::uint32_t>(stream, copy);
  return launch_repeat<std::uint16_t>(stream, copy);
}

cudaError_t forget_named_rows(cudaStream_t stream, const Scatter& job, bool* is_named) {
  const std::int64_t cells = job.output.size * job.output.width;
  if (cells == 0 || job.index.size == 0) return cudaSuccess;
  const cudaError_t cleared = cudaMemsetAsync(is_named, 0, job.output.size, stream);
  if (cleared != cudaSuccess) return cleared;
  mark_rows<<<blocks_for(job.index.size), kThreads, 0, stream>>>(row_keys(job), job.index.size,
                                                                 is_named, job.output.size);
  return with_value_type(job.output.type, [&](auto value) {
    fill_marked_rows<<<blocks_for(cells), kThreads, 0, stream>>>(
        is_named, job.output, neutral<decltype(value)>(job.reduction));
    return cudaGetLastError();
  });
}

}  // namespace contend::python
