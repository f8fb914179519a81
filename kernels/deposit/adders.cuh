// Ways to add a particle's four values to a node, by hand and with the library.
#pragma once

#include "contend/warp.cuh"
#include "deposit/particles.cuh"

namespace contend::bench {

// From sm_90, one 16-byte atomic in place of four. It wins however the particles are ordered.
struct AddVector {
  float* sums;

  __device__ void operator()(u32 node, const float (&values)[kNodeValues]) const {
    detail::add_vector<kNodeValues>(sums + node * kNodeValues, values);
  }
};

// Finds the runs of neighbouring lanes in one cell, once. For each node, it then sums each run by
// shuffles, and the run's first lane adds the result. It wins where particles are sorted by cell.
struct AddByRuns {
  float* sums;
  bool leads = true;
  int lanes_after = 0;  // in this lane's run
  int steps = 0;        // that the longest run needs

  __device__ void group(u32 cell) {
    using namespace detail;
    const int lane = lane_id();
    leads = __shfl_up_sync(kAllLanes, cell, 1) != cell || lane == 0;
    const u32 later_leaders = __ballot_sync(kAllLanes, leads) & ~1U << lane;
    lanes_after = (later_leaders != 0 ? first_lane(later_leaders) : kWarp) - lane - 1;
    while (__any_sync(kAllLanes, lanes_after >= 1 << steps)) ++steps;
  }

  __device__ void operator()(u32 node, float (&values)[kNodeValues]) const {
#pragma unroll
    for (int step = 0; step < 5; ++step) {
      if (step == steps) break;
#pragma unroll
      for (float& value : values) {
        const float further = __shfl_down_sync(detail::kAllLanes, value, 1 << step);
        if (1 << step <= lanes_after) value += further;
      }
    }
    if (leads) AddVector{sums}(node, values);
  }
};

struct AddWithGrouping {
  float* sums;
  warp_grouping grouping{};

  __device__ void operator()(u32 node, const float (&values)[kNodeValues]) {
    grouping.add(sums + node * kNodeValues, values);
  }
};

}  // namespace contend::bench
