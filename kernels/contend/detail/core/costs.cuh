// The cost model of docs/cost-model.md, as the library uses it to choose an engine. A cost is the
// number of bytes that memory could deliver in the same time. In that unit the constants differ
// little between GPUs, because the L2 cache's slices grow in number with the memory's channels.
#pragma once

#include <cstdint>

#include "contend/detail/device.cuh"
#include "contend/detail/rounding.cuh"

namespace contend::detail::costs {

constexpr double kSector = 32;
constexpr double kTurn = 35;      // a warp's atomic on one sector that is in the L2 cache
constexpr double kMiss = 190;     // more, for a random one that is not
constexpr double kSortPass = 50;  // for each key

// A short kernel that must wait for the one before it. Each SM could have read this much.
inline double of_launch(const Device& device) { return 45'000.0 * device.sm_count; }

// How much of the L2 cache an output can count on, while the input passes through it too.
inline double cache_bytes(const Device& device) { return device.l2_bytes / 2.0; }

// The share of random updates that miss it.
inline double miss_share(double output_bytes, const Device& device) {
  return std::max(0.0, 1 - cache_bytes(device) / output_bytes);
}

// Slices are somewhat smaller than the cache, since one is still there when the next begins.
inline std::int64_t slices_for(double output_bytes, const Device& device) {
  if (output_bytes <= cache_bytes(device)) return 1;
  return static_cast<std::int64_t>(output_bytes / std::max(0.8 * cache_bytes(device), 1.0)) + 1;
}

// Reading a cell costs over half a turn, and spares a minimum or maximum all but about ln k of the
// cell's k atomics.
inline bool filter_pays(std::int64_t n, std::int64_t cells) { return n / 8 >= cells; }

// A sample takes about as long as a launch. It must cost little beside the keys' atomics.
inline bool sample_pays(std::int64_t n, const Device& device) {
  return n * kTurn >= 40 * of_launch(device);
}

}  // namespace contend::detail::costs
