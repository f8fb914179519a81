// What instructions a kernel of this very build has, from the listing that the build embeds.
#pragma once

#include <string>
#include <string_view>

#include "harness/axes.hpp"
#include "harness/workload.hpp"

namespace contend::bench {

// `instruction`: the kernel's atomic and fence instructions. `implementation`: "emulated" if one is
// a compare-and-swap that `op` did not ask for, else "native"; "unknown" if `listing` lacks the
// kernel for this architecture. A kernel with no atomic has no `implementation`.
Detail read_instructions(std::string_view listing, const std::string& kernel, int architecture,
                         const Axes& axes);

Detail instructions_of_kernel(const void* kernel, const Axes& axes);

template <class... Params>
Detail instructions_of(void (*kernel)(Params...), const Axes& axes) {
  return instructions_of_kernel(reinterpret_cast<const void*>(kernel), axes);
}

}  // namespace contend::bench
