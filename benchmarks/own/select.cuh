// Adds your strategy to the family `select`. See docs/your-kernel.md.
#pragma once

#include "own/input.hpp"

namespace contend::bench {

struct Keep {
  __host__ __device__ bool operator()(std::uint32_t item) const { return item >> 31 != 0; }
};

// Copy the items that `keep` accepts to the start of `output`, and write their number to `count`.
struct SelectInput : GpuInput {
  const std::uint32_t* items;
  std::int64_t n;
  Keep keep;
  std::uint32_t* output;      // has room for n
  unsigned long long* count;  // not cleared for you
};

// `call` is timed. The output may be in any order.
Added add_select(const Own& own, std::function<void(const SelectInput&)> call);

// The same, and the output must be in the input's order.
Added add_ordered_select(const Own& own, std::function<void(const SelectInput&)> call);

}  // namespace contend::bench
