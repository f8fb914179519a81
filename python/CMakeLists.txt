cmake_minimum_required(VERSION 3.25)

include(../cmake/Architectures.cmake)
project(contend_python LANGUAGES CXX CUDA)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
  ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)
find_package(CUDAToolkit REQUIRED)

# The CUDA runtime is static, so the module needs only the driver.
nanobind_add_module(_native STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS
  native/module.cpp native/arguments.cpp native/start.cu native/bincount.cu native/histogram.cu
  native/add_values.cu native/add_rows.cu native/gather_rows.cu native/min_max.cu)
target_include_directories(_native PRIVATE ../kernels)
# Without extensions CMake passes the standard even where it is the default, which clang-tidy needs.
set_target_properties(_native PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF CUDA_STANDARD 17)
target_link_libraries(_native PRIVATE CUDA::cudart_static)
install(TARGETS _native LIBRARY DESTINATION contend)
