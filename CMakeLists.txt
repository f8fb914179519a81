cmake_minimum_required(VERSION 3.25)

file(STRINGS VERSION contend_version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VERSION)

# Inside another project, this one is its header library and nothing else.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(contend LANGUAGES NONE)  # A VERSION here would become that of a parent which has none.
  option(CONTEND_INSTALL "Install Contend's headers and CMake package with this project" OFF)
  include(cmake/Library.cmake)
  if(CONTEND_INSTALL)
    include(cmake/InstallLibrary.cmake)
  endif()
  return()
endif()

option(CONTEND_BUILD_BENCHMARKS "Build the contend program; the library needs no compiler" ON)
option(CONTEND_BUILD_TESTS "Build the tests" OFF)
option(CONTEND_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CONTEND_BUILD_BENCHMARKS)
  if(CONTEND_BUILD_TESTS)
    message(FATAL_ERROR "CONTEND_BUILD_TESTS needs CONTEND_BUILD_BENCHMARKS: they share a harness.")
  endif()
  project(contend VERSION ${contend_version} LANGUAGES NONE)
  include(cmake/Library.cmake)
  include(cmake/InstallLibrary.cmake)
  return()
endif()

project(contend VERSION ${contend_version} LANGUAGES CXX)
include(cmake/Cuda.cmake)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/Library.cmake)

# Settings for the project's own code.
add_library(contend_options INTERFACE)
target_compile_definitions(contend_options INTERFACE CONTEND_WAIT_LIMIT_MS=10000)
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

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)
add_subdirectory(harness)
add_subdirectory(benchmarks)
add_subdirectory(program)
if(CONTEND_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/InstallLibrary.cmake)
include(cmake/InstallProgram.cmake)
include(cmake/Archive.cmake)
