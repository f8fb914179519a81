// Many copies of a small output in each block's shared memory, for values that take
// compare-and-swap there. A cell is a row with so many columns that threads seldom collide, even on
// a hot key. It wins on any distribution, wherever that many copies fit.
#pragma once

#include "contend/detail/engines/block_copy.cuh"
#include "contend/detail/launch.cuh"
#include "contend/detail/rounding.cuh"

namespace contend::detail {

// There are 2 to this power columns: as many as fit, and as a block's items repay.
template <class Partial>
int column_bits_for(std::int64_t n, std::int64_t cells, const Device& device) {
  constexpr int kMostBits = 7;
  constexpr std::int64_t kSlotsPerItem = 4;
  const std::int64_t slots = std::min<std::int64_t>(device.shared_bytes / sizeof(Partial),
                                                    kSlotsPerItem * n / device.sm_count);
  int bits = 0;
  while (bits < kMostBits && cells << (bits + 1) <= slots) ++bits;
  return bits;
}

template <class Source, class Sink>
CONTEND_HIDDEN __global__ void __launch_bounds__(kCopyThreads)
    reduce_in_columns(Source source, Sink sink, int column_bits) {
  using Op = typename Sink::Op;
  using Partial = typename Sink::Partial;
  constexpr int kBatch = 8;
  const unsigned cells = source.bin_of.bins;
  const unsigned columns = 1U << column_bits;
  Partial* table = dynamic_shared<Partial>();
  fill_shared(table, (cells << column_bits) * sizeof(Partial), 0);
  __syncthreads();

  // A thread keeps one cell's total in a register for as long as its items go there.
  unsigned cell = cells;
  Partial total = 0;
  const auto put_away = [&] {
    if (cell < cells)
      Op::in_shared(table + (cell << column_bits) + (threadIdx.x & (columns - 1)), total);
  };
  const auto add = [&](const typename Source::Item& item) {
    const unsigned bin = source.bin_of(item.key);
    const Partial partial = Sink::partial_of(source.value_of(item.value));
    if (bin != cell) put_away();
    total = bin == cell ? Op{}(total, partial) : partial;
    cell = bin;
  };
  const auto on_chunk = [&](std::int64_t first) {
    typename Source::Item items[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i)
      items[i] = source.load(first + threadIdx.x % kWarp + i * kWarp);
#pragma unroll
    for (const auto& item : items) add(item);
  };
  share_chunks<1, kBatch>(source.keys, source.n, on_chunk,
                          [&](std::int64_t i) { add(source.load(i)); });
  put_away();
  __syncthreads();

  wait_for_previous_kernel();
  sink.start();
  flush_staggered(
      cells,
      [&](unsigned bin) {
        return total_of_columns<Op>(table + (bin << column_bits), columns, bin);
      },
      sink);
}

template <class Source, class Sink>
CONTEND_HIDDEN cudaError_t launch_columns(const Source& source, Sink sink, int bits, Start start,
                                          const Device& device, cudaStream_t stream) {
  using Partial = typename Sink::Partial;
  const std::int64_t cells = source.bin_of.bins;
  return launch(reduce_in_columns<Source, Sink>,
                {device.sm_count, kCopyThreads, (cells << bits) * sizeof(Partial), start}, stream,
                source, sink, bits);
}

}  // namespace contend::detail
