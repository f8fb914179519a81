set(build_info "${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp")
add_custom_target(contend_build_info
  COMMAND ${CMAKE_COMMAND} "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${build_info}"
    -DVERSION=${PROJECT_VERSION} -DTYPE=$<CONFIG> -DTOOLKIT=${CMAKE_CUDA_COMPILER_VERSION}
    -P "${PROJECT_SOURCE_DIR}/cmake/BuildInfo.cmake"
  BYPRODUCTS "${build_info}" VERBATIM)

# The PTX of the kernels that also run under lock-step scheduling, as a C++ string.
add_library(contend_lockstep_ptx OBJECT "${PROJECT_SOURCE_DIR}/kernels/lockstep.cu")
target_link_libraries(contend_lockstep_ptx PRIVATE contend::contend contend_options)
set_target_properties(contend_lockstep_ptx PROPERTIES
  CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 75-virtual)
set(lockstep_text "${CMAKE_CURRENT_BINARY_DIR}/lockstep_ptx.cpp")
add_custom_command(OUTPUT "${lockstep_text}"
  COMMAND ${CMAKE_COMMAND} "-DINPUT=$<TARGET_OBJECTS:contend_lockstep_ptx>"
    "-DOUTPUT=${lockstep_text}" -DNAME=lockstep_ptx -P "${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake"
  DEPENDS contend_lockstep_ptx "$<TARGET_OBJECTS:contend_lockstep_ptx>" VERBATIM)

file(GLOB harness CONFIGURE_DEPENDS harness/*.cpp harness/*.cu support/*.cpp support/*.cu cli/*.cpp)
list(FILTER harness EXCLUDE REGEX "/cli/main\\.cpp$")
add_library(contend_harness STATIC ${harness} "${build_info}" "${lockstep_text}")
add_dependencies(contend_harness contend_build_info)
target_compile_features(contend_harness PUBLIC cxx_std_20 cuda_std_20)
target_include_directories(contend_harness PUBLIC .)
target_link_libraries(contend_harness PUBLIC contend::contend contend_options contend_toolkit_headers
  benchmark::benchmark
  nlohmann_json::nlohmann_json fmt::fmt-header-only Threads::Threads ${CMAKE_DL_LIBS})

# A file in this folder is a family. Objects, because a static library would drop them as unused.
file(GLOB families CONFIGURE_DEPENDS *.cu *.cpp)
add_library(contend_families OBJECT ${families})
target_link_libraries(contend_families PUBLIC contend_harness)

add_library(contend_main OBJECT cli/main.cpp)
target_link_libraries(contend_main PUBLIC contend_harness CLI11::CLI11)

add_executable(contend)
target_link_libraries(contend PRIVATE contend_main contend_families)
set_target_properties(contend PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
