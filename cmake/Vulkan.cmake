# Finds Vulkan's headers and the GLSL compiler if they are wanted, and sets contend_has_vulkan. The
# loader is opened at run time, so the build does not need it.
set(CONTEND_VULKAN AUTO CACHE STRING
  "Build the Vulkan back end: ON, OFF, or AUTO for where its tools are found or can be downloaded")
set(contend_has_vulkan OFF)

macro(contend_find_vulkan)
  unset(contend_vulkan_headers)
  unset(contend_glslang)
  find_path(contend_vulkan_headers vulkan/vulkan_raii.hpp NO_CACHE
    PATHS "$ENV{VULKAN_SDK}/include" "${contend_unpacked}/libvulkan-dev/usr/include")
  find_program(contend_glslang glslangValidator NO_CACHE
    PATHS "$ENV{VULKAN_SDK}/bin" "${contend_unpacked}/glslang-tools/usr/bin")
endmacro()

if(CONTEND_VULKAN)
  contend_find_vulkan()
  # AUTO tries once, so that a machine with no network does not wait at every build.
  if(NOT (contend_vulkan_headers AND contend_glslang)
      AND NOT (CONTEND_VULKAN STREQUAL "AUTO" AND CONTEND_TRIED_VULKAN))
    set(CONTEND_TRIED_VULKAN ON CACHE INTERNAL "")
    execute_process(COMMAND bash "${PROJECT_SOURCE_DIR}/scripts/unpack_packages.sh"
      "${contend_unpacked}" libvulkan-dev glslang-tools)
    contend_find_vulkan()
  endif()
  set(how "sudo apt-get install libvulkan-dev glslang-tools")
  if(contend_vulkan_headers AND contend_glslang)
    set(contend_has_vulkan ON)
  elseif(CONTEND_VULKAN STREQUAL "AUTO")
    message(NOTICE "Vulkan's headers or glslang are missing, so Vulkan is left out. To add it: ${how}")
  else()
    message(FATAL_ERROR "CONTEND_VULKAN needs Vulkan's headers and glslang: ${how}")
  endif()
endif()

# Compiles every kernels/*/*.comp to shaders/<file>.<variant>.spv, and makes shaders.cpp of them all.
# A file's line "// Variants: a b" has it compiled once with each of VARIANT_a and VARIANT_b defined.
function(contend_compile_shaders)
  file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*/*.comp")
  file(GLOB included CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*/*.glsl")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/shaders")
  set(binaries "")
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    file(STRINGS "${source}" variants REGEX "^// Variants:")
    string(REPLACE "// Variants:" "" variants "${variants}")
    string(REGEX MATCHALL "[a-z0-9_]+" variants "${variants}")
    foreach(variant IN LISTS variants)
      set(binary "${PROJECT_BINARY_DIR}/shaders/${stem}.${variant}.spv")
      add_custom_command(OUTPUT "${binary}"
        COMMAND "${contend_glslang}" --quiet --target-env vulkan1.2 -DVARIANT_${variant}
          "-I${PROJECT_SOURCE_DIR}/kernels" -o "${binary}" "${source}"
        DEPENDS "${source}" ${included} VERBATIM)
      list(APPEND binaries "${binary}")
    endforeach()
  endforeach()
  add_custom_command(OUTPUT shaders.cpp
    COMMAND ${CMAKE_COMMAND} "-DINPUTS=${binaries}" -DOUTPUT=shaders.cpp
      -P "${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake"
    DEPENDS ${binaries} "${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake" VERBATIM)
endfunction()
