# Builds the harness, the families and the program's commands, and defines the two targets that a
# user's benchmark links: contend::harness and contend::main.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Settings for the project's own code.
add_library(contend_options INTERFACE)
target_compile_definitions(contend_options INTERFACE CONTEND_BUILT_IN CONTEND_WAIT_LIMIT_MS=10000)
target_compile_options(contend_options INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra>
  $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda -Xcompiler=-Wall,-Wextra>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # A false alarm at -O1, about the empty structs that CUB's calls pass by reference.
  target_compile_options(contend_options INTERFACE
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-maybe-uninitialized>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # A false alarm inside fmt 9's formatting of floats, which shows although it is a system header.
  target_compile_options(contend_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-array-bounds>)
endif()
if(CONTEND_WERROR)
  target_compile_options(contend_options INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-Werror>
    $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings -Xcompiler=-Werror>)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Families.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Layers.cmake")
if(contend_as_harness AND NOT DEFINED CONTEND_VULKAN)
  set(contend_has_vulkan OFF)  # Users' strategies are CUDA's or the CPU's.
else()
  include("${CMAKE_CURRENT_LIST_DIR}/Vulkan.cmake")
endif()
add_subdirectory(harness)
add_subdirectory(benchmarks)
if(contend_has_vulkan)
  target_link_libraries(contend_families INTERFACE contend_vulkan_families)
endif()
add_subdirectory(program)

# They link the layers, and take none of the settings above.
add_library(contend_public_harness INTERFACE)
add_library(contend::harness ALIAS contend_public_harness)
contend_harness_interface(contend_public_harness "${contend_has_cuda}"
  "${PROJECT_BINARY_DIR}/include/harness"
  "${PROJECT_SOURCE_DIR}/benchmarks" "${PROJECT_SOURCE_DIR}/kernels")
target_link_libraries(contend_public_harness INTERFACE $<LINK_ONLY:contend_views>)

add_library(contend_public_main INTERFACE)
add_library(contend::main ALIAS contend_public_main)
target_link_libraries(contend_public_main INTERFACE contend::harness
  $<TARGET_OBJECTS:contend_main> $<LINK_ONLY:contend_main> $<LINK_ONLY:contend_families>)
