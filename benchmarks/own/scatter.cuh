// Adds your strategy to the family `scatter`. See docs/your-kernel.md.
#pragma once

#include <type_traits>

#include "own/input.hpp"

struct __half;
struct __nv_bfloat16;

namespace contend::bench {

// Do cells[keys[i]] += values[i] for each i below n.
template <class Value>
struct ScatterInput : GpuInput {
  const std::uint32_t* keys;  // each below `bins`
  const Value* values;
  std::int64_t n;
  Value* cells;  // cleared for you inside the timing, as for every strategy
  std::int64_t bins;
};

Added add_untyped_scatter(const Own& own, CallsByType<ScatterInput<void>> calls);

template <class Value, class Call>
void add_scatter_call(CallsByType<ScatterInput<void>>& calls, Call call) {
  const auto untyped = [call](const ScatterInput<void>& in) {
    call(ScatterInput<Value>{in, in.keys, static_cast<const Value*>(in.values), in.n,
                             static_cast<Value*>(in.cells), in.bins});
  };
  const std::string bits = std::to_string(8 * sizeof(Value));
  if constexpr (std::is_integral_v<Value>) {
    static_assert(sizeof(Value) == 4 || sizeof(Value) == 8, "integers have 32 or 64 bits");
    calls["i" + bits] = calls["u" + bits] = untyped;  // they add alike
  } else {
    constexpr bool kBrain = std::is_same_v<Value, __nv_bfloat16>;
    static_assert(std::is_floating_point_v<Value> || std::is_same_v<Value, __half> || kBrain,
                  "a scatter's values are floats or integers");
    calls[(kBrain ? "bf" : "f") + bits] = untyped;
  }
}

// `call(const ScatterInput<Value>&)` is timed. Values may be float, the default, double, __half,
// __nv_bfloat16, and integers of 32 or 64 bits.
template <class... Values, class Call>
Added add_scatter(const Own& own, Call call) {
  CallsByType<ScatterInput<void>> calls;
  if constexpr (sizeof...(Values) == 0) add_scatter_call<float>(calls, call);
  (add_scatter_call<Values>(calls, call), ...);
  return add_untyped_scatter(own, calls);
}

}  // namespace contend::bench
