if(contend_has_vulkan)
  # Each family has a namespace of its own, since they are compiled as one.
  contend_family_sources(families VULKAN)
  file(GLOB support CONFIGURE_DEPENDS support/vulkan/*.cpp)
  contend_layer(vulkan_families SOURCES ${families} ${support} USES contend_vulkan contend::contend)
  target_include_directories(contend_vulkan_families_objects PUBLIC .)
  contend_compile_as_one(vulkan_families)
endif()

contend_family_sources(on_cpu CPU)
if(NOT contend_has_cuda)
  add_library(contend_support STATIC support/thread_team.cpp)
  target_include_directories(contend_support PUBLIC .)
  target_link_libraries(contend_support PUBLIC contend_cpu)
  contend_layer(families SOURCES ${on_cpu} USES contend_support)
  contend_layer(views SOURCES own/host.cpp USES contend_support)
  return()
endif()

# The PTX of the kernels that also run under lockstep scheduling, as a C++ string.
add_library(contend_lockstep_ptx OBJECT "${PROJECT_SOURCE_DIR}/kernels/lockstep.cu")
target_link_libraries(contend_lockstep_ptx PRIVATE contend::contend contend_options)
set_target_properties(contend_lockstep_ptx PROPERTIES
  CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 75-virtual)
contend_embed(lockstep_ptx "$<TARGET_OBJECTS:contend_lockstep_ptx>" contend_lockstep_ptx)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp support/*.cu)
contend_join_cuda(support joined_support support/ceiling.cu support/keys.cu support/sorting.cu)
add_library(contend_support STATIC ${support} lockstep_ptx.cpp)
target_include_directories(contend_support PUBLIC .)
target_link_libraries(contend_support PUBLIC contend_cpu contend_cuda)

contend_family_sources(families CUDA)
# Each of these has a namespace of its own. Each group takes about as long to compile as atomics.cu,
# so a machine with many cores does not wait for it. A family that is not listed is compiled alone.
set(waiting barrier claim mutex ordering progress queue semaphore spinners token)
set(with_cub histogram reduce select)
set(in_kernel boosting deposit maximum routing splat)
foreach(group waiting with_cub in_kernel)
  list(TRANSFORM ${group} REPLACE ".+" "\\0/\\0.cu")
  contend_join_cuda(families joined_${group} ${${group}})
endforeach()
contend_layer(families SOURCES ${families} ${on_cpu} USES contend_support)

# Only a program with a user's strategies links these.
file(GLOB views CONFIGURE_DEPENDS own/*.cpp own/*.cu)
contend_layer(views SOURCES ${views} USES contend_support)

# The instructions of those very objects, so that a result can say what was measured.
get_filename_component(cuda_bin "${CMAKE_CUDA_COMPILER}" DIRECTORY)
find_program(CONTEND_CUOBJDUMP cuobjdump
  HINTS "${cuda_bin}" "${PROJECT_BINARY_DIR}/tools/disassembler/nvidia/cu13/bin")
add_custom_command(OUTPUT disassembly.txt
  COMMAND ${CMAKE_COMMAND} "-DCUOBJDUMP=${CONTEND_CUOBJDUMP}" -DOUTPUT=disassembly.txt
    "-DOBJECTS=$<TARGET_OBJECTS:contend_families_objects>"
    -P "${PROJECT_SOURCE_DIR}/cmake/Disassemble.cmake"
  DEPENDS contend_families_objects "$<TARGET_OBJECTS:contend_families_objects>" VERBATIM)
contend_embed(disassembly "${CMAKE_CURRENT_BINARY_DIR}/disassembly.txt")
contend_layer(disassembly SOURCES disassembly.cpp)
target_link_libraries(contend_families INTERFACE contend_disassembly)
