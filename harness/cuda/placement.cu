#include "harness/cuda/placement.hpp"

#include <algorithm>
#include <numeric>

#include "common/index.cuh"
#include "harness/cuda/launch.cuh"

namespace contend::bench {
namespace {

constexpr int kProbeSteps = 4;

std::vector<MovableMemory*> live;  // in the order of their creation
unsigned round_seed = 0;

// One offset in each equal part of the range.
struct Candidates : OffsetRange {
  Candidates(OffsetRange offsets, u64 seed)
      : OffsetRange(offsets), count(std::min(range / alignment, kMostOffsets)), seed(seed) {}

  __host__ __device__ std::size_t offset(std::size_t candidate) const {
    const std::size_t part = range / count;
    return candidate * part + random_below(seed, candidate, part / alignment) * alignment;
  }

  std::size_t count;
  u64 seed;
};

// One thread times a chain of atomics at each candidate. They leave the memory as it is.
__global__ void time_candidates(char* memory, Candidates candidates, u32 zero, u32* cycles) {
  for (std::size_t candidate = 0; candidate < candidates.count; ++candidate) {
    auto* word = reinterpret_cast<u32*>(memory + candidates.offset(candidate)) +
                 (threadIdx.x & zero);      // or the compiler would merge the warp's atomics
    u32 tie = atomicOr(word, zero) & zero;  // brings the line into the cache
    if (tie != 0) return;                   // never, but the clock must wait for each result
    const auto start = static_cast<u32>(clock());
    for (int step = 0; step < kProbeSteps; ++step) tie = atomicOr(word, tie) & zero;
    if (tie == 0) cycles[candidate] = static_cast<u32>(clock()) - start;
  }
}

std::vector<std::size_t> offsets_by_latency(void* memory, const Candidates& candidates) {
  static const DeviceArray<u32> measured(OffsetRange::kMostOffsets);
  launch(time_candidates, {1, 1}, static_cast<char*>(memory), candidates, 0, measured.data());
  const std::vector<u32> cycles = measured.to_host();
  std::vector<std::size_t> offsets(candidates.count);
  std::iota(offsets.begin(), offsets.end(), 0);
  std::stable_sort(offsets.begin(), offsets.end(),
                   [&](std::size_t a, std::size_t b) { return cycles[a] < cycles[b]; });
  for (std::size_t& one : offsets) one = candidates.offset(one);
  return offsets;
}

}  // namespace

MovableMemory::MovableMemory(std::size_t bytes, Contended how)
    : range_(bytes, how), memory_(allocate(bytes + range_.range)) {
  live.push_back(this);
}

MovableMemory::~MovableMemory() { std::erase(live, this); }

void MovableMemory::move_all(int placement, int placements) {
  for (unsigned array = 0; array < live.size(); ++array) {
    MovableMemory& one = *live[array];
    const u64 seed = random_bits(round_seed, array);
    if (one.offsets_.empty())
      one.offsets_ = offsets_by_latency(one.memory_.get(), {one.range_, seed});
    const unsigned stratum = stratum_of(array, placement, placements, static_cast<unsigned>(seed));
    one.offset_ = one.offsets_[(2 * stratum + 1) * one.offsets_.size() / (2 * placements)];
  }
}

void MovableMemory::seed(unsigned value) { round_seed = value; }

}  // namespace contend::bench
