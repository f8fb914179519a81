cmake_minimum_required(VERSION 3.25)

file(STRINGS VERSION contend_version)
include(cmake/Architectures.cmake)
project(contend VERSION ${contend_version} LANGUAGES CXX CUDA)

option(CONTEND_BUILD_TESTS "Build the tests" OFF)
option(CONTEND_WERROR "Treat compiler warnings as errors" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(CMAKE_VERSION VERSION_LESS 3.25.2)  # Debian 12's does not know that nvcc has C++20
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
endif()
# Static, and never libcuda, so that the program starts where there is no driver.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

# The header-only library.
add_library(contend_headers INTERFACE)
add_library(contend::contend ALIAS contend_headers)
target_include_directories(contend_headers INTERFACE kernels)
target_compile_features(contend_headers INTERFACE cxx_std_17 cuda_std_17)

# Settings for the project's own code.
add_library(contend_options INTERFACE)
target_compile_definitions(contend_options INTERFACE CONTEND_WAIT_LIMIT_MS=10000)
target_compile_options(contend_options INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra>
  $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda -Xcompiler=-Wall,-Wextra>)
if(CONTEND_WERROR)
  target_compile_options(contend_options INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-Werror>
    $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings -Xcompiler=-Werror>)
endif()

add_library(contend_toolkit_headers INTERFACE)
foreach(directory IN LISTS CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES)
  # nvcc finds these by itself; the C++ compiler must be told. CUDA 13 moved CCCL into a folder.
  target_include_directories(contend_toolkit_headers SYSTEM INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:${directory}/cccl>" "$<$<COMPILE_LANGUAGE:CXX>:${directory}>")
endforeach()

include(cmake/Dependencies.cmake)
add_subdirectory(benchmarks)
if(CONTEND_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
