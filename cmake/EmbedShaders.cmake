# Run as a script: writes OUTPUT, a C++ file that defines spirv_of() for the SPIR-V files INPUTS.
set(text "#include \"harness/vulkan/spirv.hpp\"\n\n")
string(APPEND text "std::span<const std::uint32_t> contend::bench::vulkan::spirv_of(const std::string& name) {\n")
foreach(input IN LISTS INPUTS)
  cmake_path(GET input STEM LAST_ONLY name)
  file(READ "${input}" bytes HEX)
  string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1," words "${bytes}")
  string(APPEND text "  if (name == \"${name}\") {\n"
    "    static const std::uint32_t words[] = {${words}};\n    return words;\n  }\n")
endforeach()
file(WRITE "${OUTPUT}" "${text}  return {};\n}\n")
