add_subdirectory(keyfile)

set(build_info "${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp")
add_custom_target(contend_build_info
  COMMAND ${CMAKE_COMMAND} "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${build_info}"
    -DVERSION=${PROJECT_VERSION} -DTYPE=$<CONFIG> -DTOOLKIT=${CMAKE_CUDA_COMPILER_VERSION}
    -P "${PROJECT_SOURCE_DIR}/cmake/BuildInfo.cmake"
  BYPRODUCTS "${build_info}" VERBATIM)

# The PTX of the kernels that also run under lock-step scheduling, as a C++ string.
add_library(contend_lockstep_ptx OBJECT "${PROJECT_SOURCE_DIR}/kernels/lockstep.cu")
target_link_libraries(contend_lockstep_ptx PRIVATE contend::contend contend_options)
set_target_properties(contend_lockstep_ptx PROPERTIES
  CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 75-virtual)

# Makes <name>.cpp, which defines `name` as the text of the file `input`.
function(contend_embed name input)
  add_custom_command(OUTPUT ${name}.cpp
    COMMAND ${CMAKE_COMMAND} "-DINPUT=${input}" -DOUTPUT=${name}.cpp -DNAME=${name}
      -P "${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake"
    DEPENDS "${input}" ${ARGN} VERBATIM)
endfunction()
contend_embed(lockstep_ptx "$<TARGET_OBJECTS:contend_lockstep_ptx>" contend_lockstep_ptx)
contend_embed(recipes_text "${CMAKE_CURRENT_SOURCE_DIR}/advise/recipes.cuh")

file(GLOB harness CONFIGURE_DEPENDS harness/*.cpp harness/*.cu support/*.cpp support/*.cu cli/*.cpp
  advise/*.cpp)
list(FILTER harness EXCLUDE REGEX "/cli/main\\.cpp$")
add_library(contend_harness STATIC ${harness} "${build_info}" lockstep_ptx.cpp recipes_text.cpp)
add_dependencies(contend_harness contend_build_info)
target_compile_features(contend_harness PUBLIC cxx_std_20 cuda_std_20)
target_include_directories(contend_harness PUBLIC .)
target_link_libraries(contend_harness PUBLIC contend::contend contend_options contend_toolkit_headers
  contend_keyfile benchmark::benchmark
  nlohmann_json::nlohmann_json fmt::fmt-header-only Threads::Threads ${CMAKE_DL_LIBS})

# A file in this folder is a family. Objects, because a static library would drop them as unused.
file(GLOB families CONFIGURE_DEPENDS *.cu *.cpp)
add_library(contend_family_objects OBJECT ${families})
target_link_libraries(contend_family_objects PUBLIC contend_harness)

# The instructions of those very objects, so that a result can say what was measured.
get_filename_component(cuda_bin "${CMAKE_CUDA_COMPILER}" DIRECTORY)
find_program(CONTEND_CUOBJDUMP cuobjdump HINTS "${cuda_bin}")
add_custom_command(OUTPUT disassembly.txt
  COMMAND ${CMAKE_COMMAND} "-DCUOBJDUMP=${CONTEND_CUOBJDUMP}" -DOUTPUT=disassembly.txt
    "-DOBJECTS=$<TARGET_OBJECTS:contend_family_objects>"
    -P "${PROJECT_SOURCE_DIR}/cmake/Disassemble.cmake"
  DEPENDS contend_family_objects "$<TARGET_OBJECTS:contend_family_objects>" VERBATIM)
contend_embed(disassembly "${CMAKE_CURRENT_BINARY_DIR}/disassembly.txt")
add_library(contend_families OBJECT disassembly.cpp)
target_link_libraries(contend_families
  PUBLIC contend_harness "$<TARGET_OBJECTS:contend_family_objects>")

add_library(contend_main OBJECT cli/main.cpp)
target_link_libraries(contend_main PUBLIC contend_harness CLI11::CLI11)

add_executable(contend)
target_link_libraries(contend PRIVATE contend_main contend_families)
set_target_properties(contend PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
