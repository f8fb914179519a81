# The library that `contend profile` loads into the user's program. It is left out if there is no
# Compute Sanitizer API, whose own library is only linked against, and is never installed.
get_filename_component(cuda_bin "${CMAKE_CUDA_COMPILER}" DIRECTORY)
set(places "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/compute-sanitizer" "${cuda_bin}/../compute-sanitizer"
  "${PROJECT_BINARY_DIR}/tools/sanitizer/nvidia/cu13")
find_path(CONTEND_SANITIZER_INCLUDE sanitizer_patching.h HINTS ${places} PATH_SUFFIXES include)
find_library(CONTEND_SANITIZER_LIBRARY sanitizer-public HINTS ${places} PATH_SUFFIXES lib)
find_library(CONTEND_DRIVER_STUB cuda HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} PATH_SUFFIXES stubs)
if(NOT (CONTEND_SANITIZER_INCLUDE AND CONTEND_SANITIZER_LIBRARY AND CONTEND_DRIVER_STUB))
  message(STATUS "There is no Compute Sanitizer API, so `contend profile` will not work.")
  return()
endif()

# For every GPU that nvcc knows, since a patch cannot be compiled when it is loaded.
execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE codes)
string(REGEX MATCHALL "sm_(75|[89][0-9]|[0-9][0-9][0-9])" codes "${codes}")
list(JOIN codes "," codes)
set(patches "${CMAKE_CURRENT_BINARY_DIR}/patch.fatbin")
add_custom_command(OUTPUT "${patches}"
  COMMAND "${CMAKE_CUDA_COMPILER}" -std=c++17 --fatbin --compile-as-tools-patch
    "$<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>"
    -arch=compute_75 -code=${codes} "-I${CONTEND_SANITIZER_INCLUDE}"
    "${CMAKE_CURRENT_SOURCE_DIR}/patch.cu" -o "${patches}"
  DEPENDS patch.cu trace.hpp COMMAND_EXPAND_LISTS VERBATIM)

add_library(contend_tracer_objects OBJECT
  callbacks.cpp cubin.cpp folder.cpp gpu.cpp tracer.cpp "${patches}")
set_source_files_properties(gpu.cpp PROPERTIES OBJECT_DEPENDS "${patches}")
set_target_properties(contend_tracer_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(contend_tracer_objects PRIVATE CONTEND_PATCHES="${patches}")
target_compile_features(contend_tracer_objects PUBLIC cxx_std_20)
target_compile_options(contend_tracer_objects PRIVATE $<$<CONFIG:Release>:-O1>)
target_include_directories(contend_tracer_objects SYSTEM PUBLIC "${CONTEND_SANITIZER_INCLUDE}")
target_link_libraries(contend_tracer_objects
  PUBLIC contend_options contend_toolkit_headers Threads::Threads)

add_library(contend_tracer MODULE)
target_link_libraries(contend_tracer
  PRIVATE contend_tracer_objects "${CONTEND_SANITIZER_LIBRARY}" "${CONTEND_DRIVER_STUB}")
# The program may have an older libstdc++, and must see none of these symbols. A driver that
# lacks a function then fails to load the library, and does not end the program later.
target_link_options(contend_tracer PRIVATE -static-libstdc++ -static-libgcc LINKER:-z,now
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# `contend profile` links both libraries into one folder.
set_target_properties(contend_tracer PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
  INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
add_dependencies(contend contend_tracer)

# Where the built program finds NVIDIA's tools.
file(CREATE_LINK "${CONTEND_SANITIZER_LIBRARY}" "${PROJECT_BINARY_DIR}/libsanitizer-public.so" SYMBOLIC)
find_program(CONTEND_NVDISASM nvdisasm
  HINTS "${cuda_bin}" "${PROJECT_BINARY_DIR}/tools/disassembler/nvidia/cu13/bin")
if(CONTEND_NVDISASM)
  file(CREATE_LINK "${CONTEND_NVDISASM}" "${PROJECT_BINARY_DIR}/nvdisasm" SYMBOLIC)
endif()

include(GNUInstallDirs)
install(TARGETS contend_tracer LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/contend/profiler"
  COMPONENT contend_program)
