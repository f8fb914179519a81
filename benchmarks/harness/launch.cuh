// Launching kernels and CUB-style calls from a family.
#pragma once

#include <algorithm>
#include <cstdint>

#include "contend/detail/launch.cuh"
#include "harness/device_array.hpp"
#include "harness/workload.hpp"

namespace contend::bench {

using detail::ceil_div;
using detail::Grid;

template <class... Params, class... Args>
void launch(void (*kernel)(Params...), const Grid& grid, Args... args) {
  check(detail::launch(kernel, grid, stream(), args...));
}

// A thread an item.
inline Grid grid_for(std::int64_t items, int threads = 256) {
  return {std::max<std::int64_t>(1, ceil_div(items, threads)), threads};
}

// As many blocks as the GPU holds at once.
template <class... Params>
Grid resident_grid(void (*kernel)(Params...), int threads, std::size_t shared_bytes = 0) {
  if (shared_bytes > gpu().shared_bytes) {
    throw Skip("needs " + std::to_string(shared_bytes >> 10) +
               " KiB of shared memory a block, and this GPU has " +
               std::to_string(gpu().shared_bytes >> 10));
  }
  Grid grid{0, threads, shared_bytes};
  check(detail::fill_device(kernel, gpu().sm_count, grid));
  return grid;
}

// Wraps `call(void* temp, size_t& bytes)`: asks for the size, and allocates outside the timing.
template <class Call>
Launch with_temp_storage(Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  const DeviceArray<char> temp(static_cast<std::int64_t>(bytes));
  return {.run =
              [=] {
                std::size_t size = bytes;
                check(call(temp.data(), size));
              },
          // Nothing may rely on what an earlier launch left there.
          .reset = [=] { temp.poison(); },
          .temp_bytes = bytes};
}

// The same launch, with `first` queued before it inside the timing.
inline Launch preceded_by(std::function<void()> first, Launch launch) {
  launch.run = [first = std::move(first), run = std::move(launch.run)] {
    first();
    run();
  };
  return launch;
}

}  // namespace contend::bench
