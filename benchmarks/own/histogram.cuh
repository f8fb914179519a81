// Adds your strategy to the family `histogram`. See docs/your-kernel.md.
#pragma once

#include <type_traits>

#include "own/input.hpp"

namespace contend::bench {

template <class Key>
struct HistogramInput : GpuInput {
  const Key* keys;  // each below `bins`
  std::int64_t n;
  std::uint32_t* counts;  // Write every one. They are not cleared for you, as they are not for CUB.
  std::int64_t bins;
};

Added add_untyped_histogram(const Own& own, CallsByType<HistogramInput<void>> calls);

// `call(const HistogramInput<Key>&)` is timed. Keys may be std::uint32_t, the default, and
// std::uint8_t.
template <class... Keys, class Call>
Added add_histogram(const Own& own, Call call) {
  if constexpr (sizeof...(Keys) == 0) {
    return add_histogram<std::uint32_t>(own, call);
  } else {
    static_assert(
        ((std::is_same_v<Keys, std::uint32_t> || std::is_same_v<Keys, std::uint8_t>)&&...),
        "a histogram's keys are std::uint32_t or std::uint8_t");
    return add_untyped_histogram(
        own, {{sizeof(Keys) == 1 ? "u8" : "u32", [call](const HistogramInput<void>& in) {
                 call(HistogramInput<Keys>{in, static_cast<const Keys*>(in.keys), in.n, in.counts,
                                           in.bins});
               }}...});
  }
}

}  // namespace contend::bench
