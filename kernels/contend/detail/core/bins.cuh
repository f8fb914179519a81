// The rule that gives a key's bin, and the update of a histogram's counter.
#pragma once

#include <cstdint>
#include <type_traits>

#include "contend/detail/read.cuh"

namespace contend::detail {

// At most this many bins, so that a negative key, read as unsigned, is never one of them.
constexpr std::int64_t kMostBins = std::int64_t{1} << 31;

// A rule gives a sample's bin, or `bins` itself for a sample that has none. Kernels keep a spare
// counter there, which is cheaper than a branch.
struct KeyIsBin {
  unsigned bins;

  template <class Key>
  __device__ unsigned operator()(Key key) const {
    using Wide = std::conditional_t<sizeof(Key) <= 4, unsigned, unsigned long long>;
    return static_cast<unsigned>(min(static_cast<Wide>(key), static_cast<Wide>(bins)));
  }
};

// A vector's samples as bins, each with an amount that merge_runs() may change.
template <int N>
struct Binned {
  unsigned bins[N];
  unsigned amounts[N];
};

template <class Sample, int N, class Rule>
__device__ Binned<N> bin_each(const Vector<Sample, N>& vector, const Rule& bin_of) {
  Binned<N> binned;
#pragma unroll
  for (int i = 0; i < N; ++i) {
    binned.bins[i] = bin_of(vector.items[i]);
    binned.amounts[i] = 1;
  }
  return binned;
}

// Relaxed at device scope: nothing reads a counter until the kernel ends. `amount` may be negative.
template <class Counter>
__device__ void add_count(Counter* counter, std::int64_t amount) {
  using Word = std::conditional_t<sizeof(Counter) == 4, unsigned, unsigned long long>;
  atomicAdd(reinterpret_cast<Word*>(counter), static_cast<Word>(amount));
}

}  // namespace contend::detail
