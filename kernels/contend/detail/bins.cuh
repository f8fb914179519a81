// What the histogram kernels share: the rule that gives a sample's bin, and the counters' update.
#pragma once

#include <cstdint>
#include <type_traits>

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

// Relaxed at device scope: nothing reads a counter until the kernel ends. `amount` may be negative.
template <class Counter>
__device__ void add_count(Counter* counter, std::int64_t amount) {
  using Word = std::conditional_t<sizeof(Counter) == 4, unsigned, unsigned long long>;
  atomicAdd(reinterpret_cast<Word*>(counter), static_cast<Word>(amount));
}

}  // namespace contend::detail
