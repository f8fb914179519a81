// Adds your grid barrier to the family `barrier`. See docs/your-kernel.md.
#pragma once

#include "barrier/input.cuh"
#include "harness/own.hpp"

namespace contend::bench {

template <class OwnBarrier>
__global__ void step_with_own(OwnBarrier* barrier, Steps steps) {
  take_steps(steps, [=]([[maybe_unused]] u32 step) {
    if constexpr (requires { barrier->sync(step); }) {
      barrier->sync(step);
    } else {
      barrier->sync();
    }
    return true;
  });
}

// `OwnBarrier` has a `__device__` function sync(), or sync(unsigned step) with steps counted
// from 1. Every thread of the grid calls it, and must then see what any thread wrote before. The
// launch is cooperative and one-dimensional. The one object is in global memory, may take up to 32
// KiB, and is made as `OwnBarrier{}` on the GPU before every launch.
template <class OwnBarrier>
Added add_barrier(const Own& own) {
  return add_strategy<Barrier>("barrier", own, [](Barrier& w) {
    Launch launch = w.stepping(step_with_own<OwnBarrier>);
    launch.reset = [&w] { construct_each(reinterpret_cast<OwnBarrier*>(w.memory.data()), 1); };
    return launch;
  });
}

}  // namespace contend::bench
