# Enables CUDA if it is wanted, and sets contend_has_cuda.
# AUTO is not resolved in the cache, so a build folder takes up a toolkit that is installed later.
set(CONTEND_CUDA AUTO CACHE STRING "Build the CUDA back end: ON, OFF, or AUTO for where nvcc is found")
set(contend_has_cuda ${CONTEND_CUDA})
if(CONTEND_CUDA STREQUAL "AUTO")
  find_program(contend_nvcc nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin NO_CMAKE_SYSTEM_PATH NO_CACHE)
  if(NOT (contend_nvcc OR CMAKE_CUDA_COMPILER OR NOT "$ENV{CUDACXX}" STREQUAL ""))
    set(contend_has_cuda OFF)
    set(why "There is no nvcc (see https://developer.nvidia.com/cuda-downloads)")
  endif()
else()
  set(why "CONTEND_CUDA is off")
endif()
if(NOT contend_has_cuda)
  file(GLOB left_out RELATIVE "${PROJECT_SOURCE_DIR}/benchmarks" "${PROJECT_SOURCE_DIR}/benchmarks/*.cu")
  list(TRANSFORM left_out REPLACE "\\.cu$" "")
  list(JOIN left_out ", " left_out)
  message(NOTICE "${why}, so only the CPU is measured.\nLeft out: ${left_out}.")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/Architectures.cmake")
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.4)
  message(FATAL_ERROR "The benchmarks need nvcc 12.4 or later, not ${CMAKE_CUDA_COMPILER_VERSION}. "
    "For the CPU's alone, set CONTEND_CUDA=OFF. "
    "For the header library alone, set CONTEND_BUILD_BENCHMARKS=OFF.")
endif()
if(CMAKE_VERSION VERSION_LESS 3.25.2)  # Debian 12's does not know that nvcc has C++20
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
endif()
# This is the level of a .cu file's host code, which only queues launches and is slow to compile at
# -O3. Device code is fully optimised at any level.
string(REPLACE "-O3" "-O1" CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")
# Static, and never libcuda, so that the program starts where there is no driver.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

add_library(contend_toolkit_headers INTERFACE)
foreach(directory IN LISTS CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES)
  # nvcc finds these by itself; the C++ compiler must be told. CUDA 13 moved CCCL into a folder.
  target_include_directories(contend_toolkit_headers SYSTEM INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:${directory}/cccl>" "$<$<COMPILE_LANGUAGE:CXX>:${directory}>")
endforeach()
