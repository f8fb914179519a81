// Accurate sums of 16-bit floats, where few items go into a large output. A sum for each of its
// rows would take long to clear and to read. So a key's sum is kept at the index of one item that
// has this key: its leader. It wins wherever the nine launches of a sort would take most of the
// time.
#pragma once

#include "contend/detail/clear.cuh"
#include "contend/detail/core/sink.cuh"
#include "contend/detail/engines/half_sums.cuh"

namespace contend::detail {

// The rule that gives a key's leader.
template <class Rule>
struct LeaderOf {
  Rule whole;
  const unsigned* leaders;  // by the output's row, and set only for those that have an item
  unsigned bins;

  template <class Key>
  __device__ unsigned operator()(Key key) const {
    const unsigned row = whole(key);
    return row < whole.bins ? leaders[row] : bins;
  }
};

template <class Source>
CONTEND_HIDDEN __global__ void clear_and_pick_leaders(Source source, unsigned* leaders,
                                                      Zeros<float> sums) {
  release_next_kernel();
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < source.n;
       i += gridDim.x * blockDim.x) {
    // Relaxed: any item's store may be the last, and only the next kernel reads it.
    if (const unsigned row = source.bin_of(source.keys[i]); row < source.bin_of.bins)
      static_cast<volatile unsigned*>(leaders)[row] = i;
  }
  sums.write();
}

// `add(source with leaders for bins, sink of the sums)` launches an engine. It may start early, but
// must not ask for a bin before the previous kernel has ended.
template <class Source, class Half, class Add>
CONTEND_HIDDEN cudaError_t add_by_leaders(Storage storage, const Source& source, Half* output,
                                          std::int64_t width, std::int64_t stride,
                                          const Device& device, cudaStream_t stream, Add add) {
  auto* leaders = storage.take<unsigned>(source.bin_of.bins);
  const Zeros<float> sums{storage.take<float>(source.n * width), source.n * width};
  return storage.then([&] {
    constexpr int kMostBlocksPerSm = 4;
    const std::int64_t blocks =
        std::min<std::int64_t>(ceil_div(sums.n, kClearThreads), kMostBlocksPerSm * device.sm_count);
    CONTEND_TRY(launch(clear_and_pick_leaders<Source>, {blocks, kClearThreads}, stream, source,
                       leaders, sums));
    const LeaderOf<decltype(source.bin_of)> leader_of{source.bin_of, leaders,
                                                      static_cast<unsigned>(source.n)};
    CONTEND_TRY(add(source.with_rule(leader_of), AddTo<float>{sums.items}));
    return launch_rounding(sums.items, output, {source.n, width, stride}, stream, source);
  });
}

}  // namespace contend::detail
