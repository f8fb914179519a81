// The strategies that the families of kernels which compute their own updates have in common.
#pragma once

#include "harness/family.hpp"

namespace contend::bench {

inline Strategy atomic_per_value() {
  return as_plain({.name = "global", .about = "One atomicAdd per value", .title = "atomicAdd"});
}

inline Strategy warp_add_per_value() {
  return in_library({.name = "warp_merged",
                     .about = "One call of contend::warp_add for each value",
                     .title = "warp_add per value"});
}

inline Strategy no_atomics() {
  return {.name = "ceiling",
          .about = "The limit set by the rest of the kernel: the same work with no atomics",
          .role = Role::reference,
          .title = "no atomics",
          .kind = "ceiling"};
}

}  // namespace contend::bench
