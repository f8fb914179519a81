# How Contend's own CUDA files are compiled.
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.4)
  message(FATAL_ERROR "The benchmarks need nvcc 12.4 or later, not ${CMAKE_CUDA_COMPILER_VERSION}. "
    "To build without CUDA, set CONTEND_CUDA=OFF. "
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
