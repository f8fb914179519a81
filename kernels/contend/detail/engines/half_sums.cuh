// Accurate sums of 16-bit floats: each cell is summed in a float, which is added to the output at
// the end. Adding to the output directly would lose every part that is small beside the total.
#pragma once

#include "contend/detail/add.cuh"
#include "contend/detail/core/row_source.cuh"
#include "contend/detail/launch.cuh"
#include "contend/detail/read.cuh"
#include "contend/detail/rounding.cuh"

namespace contend::detail {

// The output has rows of `width` cells, `stride` apart. Their sums have no gaps.
struct HalfRows {
  std::int64_t rows;
  std::int64_t width;
  std::int64_t stride;

  // Enough aligned words for a row at either alignment.
  __host__ __device__ std::int64_t words() const { return width / 2 + 1; }
};

// Each thread updates one aligned word, atomically, since other calls may be adding to it too.
template <class Half, class Source>
CONTEND_HIDDEN __global__ void round_into_output(const float* sums, Half* output, HalfRows shape,
                                                 [[maybe_unused]] Source source) {
  const std::int64_t thread = blockIdx.x * std::int64_t{blockDim.x} + threadIdx.x;
  const std::int64_t row = thread / shape.words();
  bool has_row = row < shape.rows;
  std::int64_t target = row;
  if constexpr (!kIsAbsent<Source>) {
    if (has_row) target = source.bin_of(source.keys[row]);
    has_row &= target < source.bin_of.bins;
  }
  wait_for_previous_kernel();
  if (!has_row) return;
  Half* cells = output + target * shape.stride;
  const std::int64_t first = 2 * (thread % shape.words()) - misalignment<2>(cells);
  float amounts[2];
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const bool inside = first + i >= 0 && first + i < shape.width;
    amounts[i] = inside ? sums[row * shape.width + first + i] : 0;
  }
  if (amounts[0] == 0 && amounts[1] == 0) return;
  auto* word = reinterpret_cast<unsigned*>(cells + first);
  // Not a wait: an attempt fails only because another thread's add went through.
  for (unsigned seen = *word, assumed = ~seen; seen != assumed;) {
    assumed = seen;
    auto pair = same_bits<Vector<Half, 2>>(assumed);
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      if (amounts[i] != 0) pair.items[i] = from_sum<Half>(to_sum(pair.items[i]) + amounts[i]);
    }
    seen = atomicCAS(word, assumed, same_bits<unsigned>(pair));
  }
}

// With a source, the sums have a row for each of its items, which goes to that item's key.
template <class Half, class Source = Absent>
CONTEND_HIDDEN cudaError_t launch_rounding(const float* sums, Half* output, HalfRows shape,
                                           cudaStream_t stream, const Source& source = {}) {
  constexpr int kThreads = 256;
  if (kIsAbsent<Source> && shape.stride == shape.width) shape = {1, shape.rows * shape.width, 0};
  return launch(round_into_output<Half, Source>,
                {ceil_div(shape.rows * shape.words(), kThreads), kThreads, 0, Start::early}, stream,
                sums, output, shape, source);
}

}  // namespace contend::detail
