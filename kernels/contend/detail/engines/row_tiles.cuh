// Adds narrow rows with atomics, if a sample shows that no row is hot. Sorting their keys would
// take longer than the atomics do, and a narrow row read out of order wastes much of what memory
// sends. The host does not wait for the sample: the sort is queued too, and its kernels return at
// once.
#pragma once

#include "contend/detail/clear.cuh"
#include "contend/detail/core/row_sink.cuh"
#include "contend/detail/core/storage.cuh"
#include "contend/detail/engines/key_sort.cuh"
#include "contend/detail/engines/slices.cuh"
#include "contend/detail/rounding.cuh"
#include "contend/detail/spread_sample.cuh"

namespace contend::detail {

constexpr int kNarrowThreads = 1024;

// Atomics take turns by the cache line, so rows that share one count as one key.
struct LineOfRow {
  KeyIsBin row_of;
  int shift;
  unsigned bins;

  template <class Key>
  __device__ unsigned operator()(Key key) const {
    const unsigned row = row_of(key);
    return row < row_of.bins ? row >> shift : bins;
  }
};

template <class T>
struct Matrix {
  T* data;
  std::int64_t stride;

  __device__ T* at(unsigned row, unsigned column) const { return data + row * stride + column; }
};

// A thread keeps its column, and a block takes whole rows. Threads beyond those have none.
struct RowWalk {
  __device__ RowWalk(unsigned columns, unsigned rows_per_step)
      : column(threadIdx.x % columns), per_block(blockDim.x / columns) {
    const unsigned own = threadIdx.x / columns;
    first = own < per_block ? blockIdx.x * per_block * rows_per_step + own : 0xFFFFFFFFU;
    step = gridDim.x * per_block * rows_per_step;
  }

  unsigned column;
  unsigned per_block;
  unsigned first;
  unsigned step;
};

// N is 1, or 4 for float sums with vector atomics, from sm_90.
template <class Cell, class Value, int N>
__device__ void add_piece(Cell* to, const Vector<Value, N>& piece) {
  if constexpr (N == 1) {
    atomic_add(to, to_sum(piece.items[0]));
  } else {
    const Value* from = piece.items;
    const float sums[] = {to_sum(from[0]), to_sum(from[1]), to_sum(from[2]), to_sum(from[3])};
    add_vector<N>(to, sums);
  }
}

template <int N, class Key, class Value, class Cell>
CONTEND_HIDDEN __global__ void __launch_bounds__(kNarrowThreads)
    add_rows_if_spread(const Key* keys, Matrix<const Value> values, unsigned n, Matrix<Cell> output,
                       unsigned width, LineOfRow line_of, unsigned rows_per_slice, bool* added) {
  constexpr unsigned kHotCount = 32;  // of the sample's 4,096
  constexpr unsigned kRows = N == 1 ? 16 : 8;
  const bool spread = keys_are_spread<kHotCount>(keys, n, line_of);
  if (blockIdx.x == 0 && threadIdx.x == 0) *added = spread;
  wait_for_previous_kernel();
  if (!spread) return;

  const RowWalk walk(width / N, kRows);
  for (unsigned first = 0; first < line_of.row_of.bins; first += rows_per_slice) {
    const Slice<KeyIsBin> slice{line_of.row_of, first,
                                min(rows_per_slice, line_of.row_of.bins - first)};
    for (unsigned i = walk.first; i < n; i += walk.step) {
      unsigned rows[kRows];
      Vector<Value, N> pieces[kRows];
#pragma unroll
      for (unsigned k = 0; k < kRows; ++k) {
        const unsigned item = i + k * walk.per_block;
        rows[k] = item < n ? slice(keys[item]) : slice.bins;
      }
#pragma unroll
      for (unsigned k = 0; k < kRows; ++k) {
        if (rows[k] == slice.bins) continue;
        pieces[k] = load_once<N>(values.at(i + k * walk.per_block, walk.column * N));
      }
#pragma unroll
      for (unsigned k = 0; k < kRows; ++k) {
        if (rows[k] == slice.bins) continue;
        add_piece(output.at(first + rows[k], walk.column * N), pieces[k]);
      }
    }
  }
}

// `Output` is a HalfRowOutput.
template <class Output>
CONTEND_HIDDEN __global__ void __launch_bounds__(kNarrowThreads)
    round_rows_into_output(Matrix<float> sums, unsigned rows, Output output, const bool* added) {
  release_next_kernel();
  wait_for_previous_kernel();
  if (!*added) return;
  constexpr int N = Output::N;
  const RowWalk walk(ceil_div(output.rows.width, N), 1);
  for (unsigned row = walk.first; row < rows; row += walk.step) {
    Sums<float, N> amounts{};
    bool any = false;
#pragma unroll
    for (unsigned i = 0; i < N; ++i) {
      if (output.rows.has(walk.column, i)) amounts.items[i] = *sums.at(row, walk.column * N + i);
      any |= amounts.items[i] != 0;
    }
    const auto before = output.load(row, walk.column);
    if (any) output.add(row, walk.column, before, amounts);
  }
}

template <class Value>
class NarrowRows {
 public:
  // Takes its arrays from `storage`, which need not hold memory yet.
  NarrowRows(std::int64_t n, std::int64_t width, std::int64_t rows, const Device& device,
             Storage& storage)
      : n_(static_cast<unsigned>(n)),
        width_(static_cast<unsigned>(width)),
        rows_(static_cast<unsigned>(rows)) {
    const std::int64_t row_bytes = width * sizeof(Cell);
    if (row_bytes > kMostRowBytes || n < kLeastRows || n > KeySort::kMostKeys) return;
    // The float sums of 16-bit rows are cleared and read whole.
    if (kIsHalf<Value> && rows > n) return;
    slices_ = slices_for(rows * row_bytes, device);
    if (slices_ > kMostSlices || std::size_t(device.shared_bytes) < kSampleBytes) return;
    added_ = storage.take<bool>(1);
    sums_ = storage.take<float>(kIsHalf<Value> ? rows * width : 0);
  }

  // After run(), it holds whether the rows have been added. Null if run() does nothing.
  const bool* added() const { return added_; }

  // `output` is from row_output().
  template <class Key, class Output>
  CONTEND_HIDDEN cudaError_t run(const Key* keys, Matrix<const Value> values, Output output,
                                 const Device& device, cudaStream_t stream) const {
    if (added_ == nullptr) return cudaSuccess;
    if constexpr (kIsHalf<Value>) {
      const Matrix<float> sums{sums_, width_};
      CONTEND_TRY(clear(sums_, std::int64_t{rows_} * width_, device, stream));
      CONTEND_TRY(add(keys, values, sums, Start::early, device, stream));
      return launch(round_rows_into_output<Output>,
                    {2 * device.sm_count, kNarrowThreads, 0, Start::early}, stream, sums, rows_,
                    output, added_);
    } else {
      return add(keys, values, {output.rows.data, output.rows.stride}, Start::in_order, device,
                 stream);
    }
  }

 private:
  using Cell = std::conditional_t<kIsHalf<Value>, float, Value>;

  // Beyond these the sort is quicker. 16-bit rows take more launches, and twice their own bytes.
  static constexpr std::int64_t kMostRowBytes = kIsHalf<Value> ? 64 : 96;
  static constexpr std::int64_t kLeastRows = kIsHalf<Value> ? 1 << 20 : 1 << 14;
  static constexpr std::int64_t kMostSlices = 4;

  template <class Key>
  CONTEND_HIDDEN cudaError_t add(const Key* keys, Matrix<const Value> values, Matrix<Cell> output,
                                 Start start, const Device& device, cudaStream_t stream) const {
    auto* kernel = add_rows_if_spread<1, Key, Value, Cell>;
    if constexpr (kHasVectorAtomics && std::is_same_v<Cell, float>) {
      cudaFuncAttributes compiled{};
      CONTEND_TRY(cudaFuncGetAttributes(&compiled, kernel));
      if (compiled.ptxVersion >= 90 && (width_ | values.stride | output.stride) % 4 == 0 &&
          misalignment<4>(values.data) == 0 && misalignment<4>(output.data) == 0) {
        kernel = add_rows_if_spread<4, Key, Value, Cell>;
      }
    }
    int shift = 0;
    while (output.stride * sizeof(Cell) <= 64U >> shift) ++shift;
    const LineOfRow line_of{{rows_}, shift, ((rows_ - 1) >> shift) + 1};
    return launch(kernel, {device.sm_count, kNarrowThreads, kSampleBytes, start}, stream, keys,
                  values, n_, output, width_, line_of,
                  static_cast<unsigned>(ceil_div(rows_, slices_)), added_);
  }

  unsigned n_;
  unsigned width_;
  unsigned rows_;
  std::int64_t slices_ = 1;
  bool* added_ = nullptr;
  float* sums_ = nullptr;
};

}  // namespace contend::detail
