#include "harness/cuda/device_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/workload.hpp"

namespace contend::bench {
namespace {

std::size_t live_bytes = 0;
std::size_t peak_bytes = 0;

}  // namespace

std::shared_ptr<void> allocate(std::size_t bytes) {
  gpu();
  // CUDA packs smaller arrays into shared pages, and where one lands in its page changed the rate
  // of atomics on it by 40%. This way each starts a page, whatever was allocated before.
  constexpr std::size_t kPageBytes = 2 << 20;
  const std::size_t lead = guard_bytes() > 0 ? kPageBytes : 0;
  bytes = lead + std::max(bytes + guard_bytes(), kPageBytes);
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    static_cast<void>(cudaGetLastError());  // so that the next case does not inherit it
    throw Skip(fmt::format("needs at least {} MiB of GPU memory, more than is free",
                           (live_bytes + bytes) >> 20));
  }
  check(status);
  live_bytes += bytes;
  peak_bytes = std::max(peak_bytes, live_bytes);
  return {static_cast<char*>(memory) + lead, [memory, bytes](void* /*array*/) {
            live_bytes -= bytes;
            // Fails only if the context is dead, which has been reported and freed the memory.
            static_cast<void>(cudaFree(memory));
          }};
}

std::size_t take_peak_bytes() { return std::exchange(peak_bytes, live_bytes); }

}  // namespace contend::bench
