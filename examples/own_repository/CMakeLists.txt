# A repository that measures its own kernels with Contend. Give it one of:
#   -DCMAKE_PREFIX_PATH=<where Contend is installed>
#   -DCONTEND_GIT_URL=<its URL>, and optionally -DCONTEND_GIT_TAG=<a commit>
cmake_minimum_required(VERSION 3.25)
project(my_kernels LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(sources bench/count_on_cpu.cpp)
option(WITH_CUDA "Also build the GPU's kernel" ON)
if(WITH_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES native)
  endif()
  enable_language(CUDA)
  list(APPEND sources bench/scatter.cu)
endif()

set(CONTEND_GIT_TAG main CACHE STRING "The commit to fetch from CONTEND_GIT_URL")
if(CONTEND_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(contend GIT_REPOSITORY "${CONTEND_GIT_URL}" GIT_TAG "${CONTEND_GIT_TAG}")
  FetchContent_MakeAvailable(contend)
else()
  find_package(contend CONFIG REQUIRED)
endif()

contend_add_benchmark(bench ${sources})
target_include_directories(bench PRIVATE include)
