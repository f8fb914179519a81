# A project that uses Contend's header library. Give it one of:
#   -DCMAKE_PREFIX_PATH=<where Contend is installed>
#   -DCONTEND_CHECKOUT=<a copy of the repository>
#   -DCONTEND_GIT_URL=<its URL>, and optionally -DCONTEND_GIT_TAG=<a commit>
cmake_minimum_required(VERSION 3.25)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75)  # The oldest that the library supports; later GPUs run its PTX.
endif()
project(count_and_select LANGUAGES CUDA)

set(CONTEND_GIT_TAG main CACHE STRING "The commit to fetch from CONTEND_GIT_URL")
if(CONTEND_CHECKOUT)
  add_subdirectory("${CONTEND_CHECKOUT}" contend)
elseif(CONTEND_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(contend GIT_REPOSITORY "${CONTEND_GIT_URL}" GIT_TAG "${CONTEND_GIT_TAG}")
  FetchContent_MakeAvailable(contend)
else()
  find_package(contend CONFIG REQUIRED)
endif()

add_executable(count_and_select main.cu)
target_link_libraries(count_and_select PRIVATE contend::contend)
