// Runs the kernels of kernels/lockstep.cu under either scheduling of a warp's lanes.
#pragma once

#include <string>
#include <type_traits>

#include "harness/axes.hpp"
#include "harness/workload.hpp"

namespace contend::bench {

// The axis `scheduling` chooses: `independent` is the PTX as compiled, and `lockstep` the same text
// with its target changed to sm_60. Throws Skip if the driver refuses it.
const void* scheduled_kernel(const Axes& axes, const std::string& name);

// These kernels take one argument.
void launch_scheduled(const void* kernel, Shape shape, void* argument);

// `argument` is the kernel's, or a function that makes it anew for each launch.
template <class Argument>
Launch scheduled_launch(const Axes& axes, const std::string& name, Shape shape, Argument argument) {
  return {.run =
              [=, kernel = scheduled_kernel(axes, name)]() mutable {
                if constexpr (std::is_invocable_v<Argument>) {
                  auto made = argument();
                  launch_scheduled(kernel, shape, &made);
                } else {
                  launch_scheduled(kernel, shape, &argument);
                }
              },
          .shape = shape};
}

}  // namespace contend::bench
