# The test programs that need a GPU to run. They take most of the time of a full build.

# A user's program on CUDA: the examples, a right strategy for every other view, and wrong ones.
contend_add_benchmark(contend_own_gpu cli/own_on_gpu.cu cli/own_mistakes.cu cli/own_kernels.cu
  ../examples/my_histogram.cu ../examples/my_lock.cu ../examples/own_repository/bench/scatter.cu)
target_include_directories(contend_own_gpu PRIVATE ../examples/own_repository/include)
target_compile_options(contend_own_gpu PRIVATE
  $<$<AND:$<BOOL:${CONTEND_WERROR}>,$<COMPILE_LANGUAGE:CUDA>>:-Werror=all-warnings>)

# Programs for `contend profile` to trace.
add_executable(profile_subjects profile/subjects.cu)
target_compile_options(profile_subjects PRIVATE -lineinfo)
target_link_libraries(profile_subjects PRIVATE contend_options Threads::Threads)
add_executable(profile_example ../examples/deposit.cu)
target_compile_definitions(profile_example PRIVATE FIXED)
target_link_libraries(profile_example PRIVATE contend_options contend::contend)

# For scripts/check_profiler.py, scripts/check_model.sh and scripts/check_shapes.sh.
add_executable(one_case profile/one_case.cpp)
target_link_libraries(one_case PRIVATE contend_families)
add_executable(check_streams model/check_streams.cu)
target_link_libraries(check_streams PRIVATE contend_program contend_support)
add_executable(check_shapes model/check_shapes.cu)
target_link_libraries(check_shapes PRIVATE contend_support)
target_include_directories(check_streams PRIVATE .)
target_include_directories(check_shapes PRIVATE .)

add_library(gpu_test_main OBJECT gpu_main.cpp)
target_link_libraries(gpu_test_main PRIVATE contend_cuda GTest::gtest)

function(contend_gpu_test name)
  contend_test(${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS gpu)
  target_link_libraries(${name} PRIVATE gpu_test_main)
  target_link_libraries(${name} PRIVATE $<LINK_ONLY:contend_cuda>)
endfunction()

contend_gpu_test(family_test SOURCES families/gpu_checks_test.cpp families/inputs_test.cpp
  advise/recipes_test.cu LIBRARIES contend_families contend_program)
if(contend_has_vulkan)
  target_sources(family_test PRIVATE vulkan/same_keys_test.cpp)
endif()

# The library alone, as C++17.
file(GLOB library_tests CONFIGURE_DEPENDS library/*.cu)
contend_gpu_test(library_test SOURCES ${library_tests} LIBRARIES contend::contend)

# The same tests on the paths that sm_75 takes: its PTX, which any later GPU compiles, and its 64 KiB.
contend_gpu_test(library_sm75_test SOURCES ${library_tests} LIBRARIES contend::contend)
set_target_properties(library_sm75_test PROPERTIES CUDA_ARCHITECTURES 75-virtual)
# The driver would take minutes to compile that, on one core.
list(FILTER contend_present_architectures EXCLUDE REGEX virtual)
foreach(architecture IN LISTS contend_present_architectures)
  target_compile_options(library_sm75_test PRIVATE
    $<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=compute_75$<COMMA>code=sm_${architecture}>)
endforeach()
target_compile_definitions(library_sm75_test PRIVATE CONTEND_MAX_SHARED_BYTES=65536)

# With a short limit on waits, which must be the same in a whole program.
contend_gpu_test(wait_limit_test SOURCES wait_limit_test.cu LIBRARIES contend::contend)

# Writes <page>.cuh, the first CUDA example of docs/<page>.md, so that tests run what is printed.
function(contend_take_example page)
  set(path "${PROJECT_SOURCE_DIR}/docs/${page}.md")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(READ "${path}" text)
  string(REGEX MATCH "```cuda\n([^`]+)```" text "${text}")
  set(example "${CMAKE_MATCH_1}")
  file(CONFIGURE OUTPUT ${page}.cuh CONTENT "@example@" @ONLY)
endfunction()
contend_take_example(library)
contend_take_example(adding-a-benchmark)
foreach(page your-kernel any-kernel)
  contend_take_example(${page})
  file(CONFIGURE OUTPUT ${page}.cu CONTENT "#include \"${page}.cuh\"\n")
  target_sources(contend_own_gpu PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${page}.cu")
endforeach()
contend_gpu_test(docs_test SOURCES docs_test.cu LIBRARIES contend_support)
target_include_directories(docs_test PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
