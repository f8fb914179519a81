// Inputs that the host makes. They are large and made anew in every round, so it uses all its
// cores.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "common/index.cuh"
#include "harness/axes.hpp"

namespace contend::bench::vulkan {

// Calls `body(first, end)` for equal parts of [0, n), on at most `most_threads` threads.
void in_parallel(i64 n, const std::function<void(i64, i64)>& body, i64 most_threads = 64);

// Leaves new elements uninitialised, so that their pages are first touched in parallel too.
template <class T>
struct Untouched : std::allocator<T> {
  void construct(T* /*element*/) {}
};

using HostWords = std::vector<u32, Untouched<u32>>;

// Exactly the same keys as in support/keys.hpp, for every kind but `rays` and a user's file.
HostWords make_keys(const Axes& axes, i64 n, i64 bins);

std::vector<u32> count_keys(const HostWords& keys, i64 bins);

}  // namespace contend::bench::vulkan
