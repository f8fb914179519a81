// Everything that sorts, in one file because CUB's sorts are slow to compile.
#pragma once

#include <cstdint>

#include "harness/cuda/device_array.hpp"
#include "harness/workload.hpp"

namespace contend::bench {

DeviceArray<std::uint32_t> sorted_copy(const DeviceArray<std::uint32_t>& keys, std::int64_t bins);

// The same keys in a random order, from a fixed seed.
DeviceArray<std::uint32_t> shuffled_copy(const DeviceArray<std::uint32_t>& keys);

// Strategies with no atomics on the output: sort by key, total each run, and put it in its place.
// They sort only the bits that a key can have.
Launch sort_and_count_runs(const DeviceArray<std::uint32_t>& keys,
                           const DeviceArray<std::uint32_t>& counts);
// For each type of value that the scatter family has.
template <class Value>
Launch sort_and_sum_runs(const std::uint32_t* keys, const Value* values, std::int64_t n,
                         const DeviceArray<Value>& sums);

}  // namespace contend::bench
