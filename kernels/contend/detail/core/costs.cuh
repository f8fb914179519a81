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
inline double cache_bytes(const Device& device) { return std::max(0.4 * device.l2_bytes, 1.0); }

// The share of random updates that miss it.
inline double miss_share(double output_bytes, const Device& device) {
  return std::max(0.0, 1 - cache_bytes(device) / output_bytes);
}

// Slices that each fit. An output that nearly fits is better left whole.
inline std::int64_t slices_for(double output_bytes, const Device& device) {
  const double slices = output_bytes / cache_bytes(device);
  return slices <= 1.25 ? 1 : static_cast<std::int64_t>(slices) + 1;
}

// A row's turns when it is hot. They wait in one queue for up to 512 bytes of it, and floats also
// wait for each other on each sector.
inline double of_hot_row(double sectors, const Device& device) {
  constexpr double kQueuedTurn = 17;  // for each SM
  constexpr double kFloatTurn = 40;
  return std::max(std::min(sectors, 16.0) * kQueuedTurn, kFloatTurn) * device.sm_count;
}

// A minimum or maximum of floats must read each item's cell first, which costs a turn, unless one
// pass over the output finds no NaN.
inline bool scan_for_nan_pays(double turns, double output_bytes, const Device& device) {
  return turns * kTurn > of_launch(device) / 2 + output_bytes;
}

// A sample takes about as long as a launch. It must cost little beside the keys' atomics.
inline bool sample_pays(std::int64_t n, const Device& device) {
  return n * kTurn >= 40 * of_launch(device);
}

}  // namespace contend::detail::costs
