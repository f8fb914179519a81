// Launching kernels and CUB-style calls from a family.
#pragma once

#include <algorithm>
#include <cstdint>

#include "contend/detail/launch.cuh"
#include "contend/detail/rounding.cuh"
#include "harness/cuda/device_array.hpp"
#include "harness/cuda/pieces.hpp"
#include "harness/workload.hpp"

namespace contend::bench {

using detail::ceil_div;
using detail::Grid;

template <class... Params, class... Args>
void launch(void (*kernel)(Params...), const Grid& grid, Args... args) {
  check(detail::launch(kernel, grid, stream(), args...));
}

// One thread per item.
inline Grid grid_for(std::int64_t items, int threads = 256) {
  return {std::max<std::int64_t>(1, ceil_div(items, threads)), threads};
}

inline std::size_t require_shared(std::size_t bytes) {
  if (bytes <= gpu().shared_bytes) return bytes;
  throw Skip("needs " + std::to_string(ceil_div(bytes, 1024)) +
             " KiB of shared memory per block, and this GPU has " +
             std::to_string(gpu().shared_bytes / 1024));
}

// As many blocks as the GPU holds at once.
template <class... Params>
Grid resident_grid(void (*kernel)(Params...), int threads, std::size_t shared_bytes = 0) {
  Grid grid{0, threads, require_shared(shared_bytes)};
  check(detail::fill_device(kernel, gpu().sm_count, grid));
  return grid;
}

// A block that asks for this much shared memory has its SM to itself.
inline std::size_t most_of_an_sm() { return gpu().shared_bytes * 3 / 4; }

// The same blocks, launched all at once so that they may wait for each other.
template <class... Params>
Grid cooperative(void (*kernel)(Params...), Grid grid) {
  const std::int64_t fit = resident_grid(kernel, grid.threads, grid.shared_bytes).blocks;
  if (grid.blocks > fit) {
    throw Skip("needs " + std::to_string(grid.blocks) + " blocks at once, and this GPU holds " +
               std::to_string(fit));
  }
  grid.start = detail::Start::cooperative;
  return grid;
}

// The architecture whose features this build of `kernel` has: 90 for sm_90.
template <class... Params>
int compiled_sm(void (*kernel)(Params...)) {
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, kernel));
  return compiled.ptxVersion;
}

// Skips the case unless both the GPU and this build of `kernel` have the features of `sm`.
template <class... Params>
void require_sm(int sm, void (*kernel)(Params...), const std::string& feature) {
  const int compiled = compiled_sm(kernel);
  if (compiled >= sm) return;
  throw Skip("needs sm_" + std::to_string(sm) + " for " + feature + ", and this " +
             (gpu().compute_capability < sm ? "GPU is" : "build is for") + " sm_" +
             std::to_string(std::min(gpu().compute_capability, compiled)));
}

// What the library's own planning would see.
inline detail::Device library_device() {
  detail::Device device;
  check(detail::current_device(device));
  return device;
}

// Wraps `call(void* temp, size_t& bytes)`: asks for the size, and allocates outside the timing.
template <class Call>
Launch with_temp_storage(Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  const DeviceArray<char> temp(static_cast<std::int64_t>(bytes), kContended);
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
