# What another project calls to make a benchmark program. Installed with the harness.

# contend_add_benchmark(<name> <source>...)
#
# Makes the program <name>, which has every command of `contend`, Contend's families, and the
# strategies and families in the sources. Its result files record the calling project's commit.
function(contend_add_benchmark name)
  contend_get_harness()
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE contend::main)
  contend_record_project(${name} "${PROJECT_NAME}" "${CMAKE_CURRENT_SOURCE_DIR}")
  get_target_property(built_for contend::main CONTEND_CUDA_ARCHITECTURES)
  if(built_for AND CMAKE_CUDA_COMPILER_LOADED AND NOT built_for STREQUAL CMAKE_CUDA_ARCHITECTURES)
    message(WARNING "The installed Contend was compiled for the CUDA architectures '${built_for}', "
      "and ${name} is for '${CMAKE_CUDA_ARCHITECTURES}'. A comparison is fair only if both lists "
      "have the GPU that it runs on.")
  endif()
endfunction()

# Defines contend::harness and contend::main from Contend's source, unless they exist.
function(contend_get_harness)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(NOT "CXX" IN_LIST languages)
    message(FATAL_ERROR "Contend's harness needs C++: write project(... LANGUAGES CXX CUDA).")
  endif()
  if(NOT TARGET contend::main)
    cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH source)
    if(NOT EXISTS "${source}/harness")
      message(FATAL_ERROR "This copy of Contend was installed with its header library alone. "
        "Install it from a build with CONTEND_BUILD_BENCHMARKS on, or use FetchContent.")
    endif()
    set(contend_as_harness ON)
    add_subdirectory("${source}" "${CMAKE_BINARY_DIR}/contend-harness" EXCLUDE_FROM_ALL)
  endif()
endfunction()

# Has the program that <target> is part of record the commit of the repository that holds <folder>.
function(contend_record_project target name folder)
  set(facts "${CMAKE_CURRENT_BINARY_DIR}/${target}_project.cpp")
  add_custom_target(${target}_project
    COMMAND ${CMAKE_COMMAND} "-DNAME=${name}" "-DFOLDER=${folder}" "-DOUTPUT=${facts}"
      -DTYPE=$<CONFIG> -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ProjectInfo.cmake"
    BYPRODUCTS "${facts}" VERBATIM)
  target_sources(${target} PRIVATE "${facts}")
  add_dependencies(${target} ${target}_project)
endfunction()

# All that a file needs to compile against the harness, whose headers are in the folders given.
function(contend_harness_interface target has_cuda)
  target_include_directories(${target} SYSTEM INTERFACE ${ARGN})
  target_compile_features(${target} INTERFACE cxx_std_20)
  if(NOT has_cuda)
    return()
  endif()
  target_compile_options(${target} INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)  # Debian 12's does not know that nvcc has C++20
    target_compile_options(${target} INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
  else()
    target_compile_features(${target} INTERFACE cuda_std_20)
  endif()
endfunction()
