# Builds for the GPUs that are present, unless CUDAARCHS or CMAKE_CUDA_ARCHITECTURES chooses.
# The choice is not cached, so a build folder follows the machine that it is configured on.

# Replaces an architecture that nvcc does not know by the newest PTX before it, which the driver
# compiles for the GPU.
function(contend_fit_to_nvcc variable)
  set(wanted ${${variable}})
  find_program(nvcc NAMES ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc
    HINTS ENV CUDA_PATH PATH_SUFFIXES bin NO_CACHE)
  execute_process(COMMAND "${nvcc}" --list-gpu-arch OUTPUT_VARIABLE known ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  set(newest 0)
  foreach(architecture IN LISTS known)
    if(architecture LESS_EQUAL wanted AND architecture GREATER newest)
      set(newest ${architecture})
    endif()
  endforeach()
  if(newest GREATER 0 AND newest LESS wanted)
    message(NOTICE "This nvcc does not know the GPU's architecture, sm_${wanted}. Building PTX for "
      "sm_${newest} instead, which the driver compiles. A newer CUDA toolkit may give faster code.")
    set(${variable} ${newest}-virtual PARENT_SCOPE)
  endif()
endfunction()

if(DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}")
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE capabilities RESULT_VARIABLE failed ERROR_QUIET)
  set(CMAKE_CUDA_ARCHITECTURES "")
  if(NOT failed)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${capabilities}")
    foreach(capability IN LISTS capabilities)
      string(REPLACE "." "" architecture ${capability})
      if(architecture GREATER_EQUAL 75)
        contend_fit_to_nvcc(architecture)
        list(APPEND CMAKE_CUDA_ARCHITECTURES ${architecture})
      endif()
    endforeach()
    list(REMOVE_DUPLICATES CMAKE_CUDA_ARCHITECTURES)
  endif()
  set(contend_present_architectures ${CMAKE_CUDA_ARCHITECTURES})
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75)
  endif()
endif()
