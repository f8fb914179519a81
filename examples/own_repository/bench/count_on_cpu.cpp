// A strategy for the CPU, so that the whole path can be tried on a machine with no GPU.
#include <atomic>

#include "own/host.hpp"

// One atomic add per run of equal keys.
const auto added = contend::bench::add_host("my_runs", [](const contend::bench::HostInput& in) {
  for (std::int64_t start = 0, end = 0; start < in.n; start = end) {
    while (end < in.n && in.keys[end] == in.keys[start]) ++end;
    std::atomic_ref(in.counts[in.keys[start]]).fetch_add(end - start, std::memory_order_relaxed);
  }
});
