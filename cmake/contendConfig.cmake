# What find_package(contend) reads. It finds no other package, and enables no language.
include("${CMAKE_CURRENT_LIST_DIR}/contendTargets.cmake")
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25)  # The header library also serves older ones.
  cmake_policy(PUSH)
  cmake_policy(VERSION 3.25)
  include("${CMAKE_CURRENT_LIST_DIR}/AddBenchmark.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/contendHarness.cmake" OPTIONAL)
  cmake_policy(POP)
endif()
