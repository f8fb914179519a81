// From the tracer's files to the profile, which docs/profile.md describes. It needs no GPU.
#pragma once

#include <functional>

#include "harness/json.hpp"
#include "program/profile/constants.hpp"
#include "program/profile/recording.hpp"

namespace contend::bench::profiler {

// It has `kernels`, `not_traced`, `kernels_without_atomics` and `notes`.
Json analyse(const Recording& recording, const std::filesystem::path& disassembler,
             const std::function<Constants(const std::string& gpu_name)>& constants_of);

}  // namespace contend::bench::profiler
