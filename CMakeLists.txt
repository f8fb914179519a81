cmake_minimum_required(VERSION 3.25)

file(STRINGS VERSION contend_version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VERSION)

# Another project has asked for the harness: see contend_get_harness(). It chooses the languages, the
# architectures and the build type.
if(contend_as_harness)
  project(contend LANGUAGES NONE)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(contend_has_cuda OFF)
  if("CUDA" IN_LIST languages)
    set(contend_has_cuda ON)
    include(cmake/CudaSettings.cmake)
  endif()
  include(cmake/Harness.cmake)
  return()
endif()

# Inside another project, this one is its header library and nothing else until more is asked for.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(contend LANGUAGES NONE)  # A VERSION here would become that of a parent which has none.
  option(CONTEND_INSTALL "Install Contend's headers and CMake package with this project" OFF)
  include(cmake/Library.cmake)
  include(cmake/AddBenchmark.cmake)
  if(CONTEND_INSTALL)
    include(cmake/InstallLibrary.cmake)
  endif()
  if(CONTEND_HARNESS)
    contend_get_harness()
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

include(cmake/Library.cmake)
include(cmake/AddBenchmark.cmake)
include(cmake/Harness.cmake)
include(cmake/Program.cmake)
if(contend_has_cuda)
  add_subdirectory(profiler)
endif()
if(CONTEND_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/InstallLibrary.cmake)
include(cmake/InstallProgram.cmake)
# The installed program finds its tracer there.
target_compile_definitions(contend_program_objects PUBLIC
  CONTEND_LIBRARIES_FROM_PROGRAM="${bundle_from_program}")
include(cmake/InstallHarness.cmake)
include(cmake/Archive.cmake)
