# Enables CUDA if it is wanted, and sets contend_has_cuda.
# AUTO is not resolved in the cache, so a build folder takes up a toolkit that is installed later.
set(CONTEND_CUDA AUTO CACHE STRING "Build the CUDA back end: ON, OFF, or AUTO for where nvcc is found")
# The scripts turn this off, because they have tried already.
option(CONTEND_GET_CUDA_TOOLS "Download cuobjdump and the Sanitizer API if the toolkit lacks them" ON)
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
  include("${CMAKE_CURRENT_LIST_DIR}/Families.cmake")
  contend_family_sources(left_out CUDA)
  list(TRANSFORM left_out REPLACE "^.*/([^/]*)\\.cu$" "\\1")
  list(JOIN left_out ", " left_out)
  message(NOTICE "${why}, so nothing is measured with CUDA.\nLeft out: ${left_out}.")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/Architectures.cmake")
enable_language(CUDA)
include("${CMAKE_CURRENT_LIST_DIR}/CudaSettings.cmake")

if(CONTEND_GET_CUDA_TOOLS)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env "CONTEND_BUILD_DIR=${PROJECT_BINARY_DIR}"
    "CUDACXX=${CMAKE_CUDA_COMPILER}" "CUDA_HOME=${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}"
    bash -c [[source "$1" && get_cuda_tools]] bash "${PROJECT_SOURCE_DIR}/scripts/common.sh")
endif()
