// The shaders that were compiled into the program.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace contend::bench::vulkan {

// `name` is "<file>.<variant>". Empty if there is no such shader. The build writes the definition.
std::span<const std::uint32_t> spirv_of(const std::string& name);

}  // namespace contend::bench::vulkan
