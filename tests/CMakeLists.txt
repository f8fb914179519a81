function(contend_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES;THROUGH")
  add_executable(${name} ${test_SOURCES})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE contend_options GTest::gtest ${test_LIBRARIES})
  add_test(NAME ${name} COMMAND ${test_THROUGH} $<TARGET_FILE:${name}>)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# The `contend` program with a family of real faults in place of the benchmarks, on the mock back
# end. A mock of the driver's NVML describes its cards.
contend_layer(faulty_family SOURCES cli/faulty_family.cpp USES contend_cpu)
add_executable(contend_fleet cli/mock_backend.cpp ../harness/cuda/card_watch.cpp)
target_link_libraries(contend_fleet PRIVATE contend_main contend_faulty_family ${CMAKE_DL_LIBS})
add_library(mock_nvml MODULE cli/mock_nvml.cpp)
set_target_properties(mock_nvml PROPERTIES
  OUTPUT_NAME nvidia-ml SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY mock)

# A user's program on the CPU, whose environment chooses its mistakes.
contend_add_benchmark(contend_own cli/own_on_cpu.cpp ../examples/own_repository/bench/count_on_cpu.cpp)
target_compile_options(contend_own PRIVATE -Wall -Wextra $<$<BOOL:${CONTEND_WERROR}>:-Werror>)

add_subdirectory(keyfile)

file(GLOB host_tests CONFIGURE_DEPENDS harness/*.cpp program/*.cpp)
contend_test(harness_test SOURCES ${host_tests} families/cpu_checks_test.cpp
  families/verdicts_test.cpp
  LIBRARIES contend_program contend_families GTest::gtest_main)
target_include_directories(harness_test PRIVATE ../kernels)  # no back end may have brought them

# pytest runs this one, on each CPU driver that it finds.
if(contend_has_vulkan)
  add_executable(vulkan_test vulkan/faults_test.cpp)
  target_include_directories(vulkan_test PRIVATE .)
  target_link_libraries(vulkan_test PRIVATE contend_program contend_vulkan_families GTest::gtest_main)

  # A driver that is slow, loses the device, or gives wrong times, in front of a real one.
  add_library(mock_vulkan MODULE vulkan/mock_driver.cpp)
  target_include_directories(mock_vulkan SYSTEM PRIVATE "${contend_vulkan_headers}")
  target_compile_features(mock_vulkan PRIVATE cxx_std_20)
  target_link_libraries(mock_vulkan PRIVATE contend_options ${CMAKE_DL_LIBS})
  set_target_properties(mock_vulkan PROPERTIES
    OUTPUT_NAME vulkan LIBRARY_OUTPUT_DIRECTORY mock_vulkan)

  # With this one, pytest reads the shaders' machine code for AMD. Vulkan-Hpp is slow to optimise.
  add_executable(print_isa vulkan/print_isa.cpp)
  target_include_directories(print_isa SYSTEM PRIVATE "${contend_vulkan_headers}")
  target_compile_options(print_isa PRIVATE -O0)
  target_compile_features(print_isa PRIVATE cxx_std_20)
  target_link_libraries(print_isa PRIVATE contend_options ${CMAKE_DL_LIBS})
endif()
if(NOT contend_has_cuda)
  return()
endif()

# These need CUDA's families or headers, but no GPU.
target_sources(harness_test PRIVATE advise/advice_test.cpp advise/rows_test.cpp
  families/disassembly_test.cpp families/no_gpu_test.cpp)

# The faulty program again, on CUDA.
add_executable(contend_faulty cli/faulty_gpu_family.cu)
target_link_libraries(contend_faulty PRIVATE contend_main contend_faulty_family contend_support)

add_executable(contend_released released/0.1/families.cu)
target_link_libraries(contend_released PRIVATE contend_main contend_support contend_cpu)

# A user's program on CUDA: the examples, a right strategy for every other view, and wrong ones.
contend_add_benchmark(contend_own_gpu cli/own_on_gpu.cu cli/own_mistakes.cu
  ../examples/my_histogram.cu ../examples/my_lock.cu ../examples/own_repository/bench/scatter.cu)
target_include_directories(contend_own_gpu PRIVATE ../examples/own_repository/include)
target_compile_options(contend_own_gpu PRIVATE
  $<$<AND:$<BOOL:${CONTEND_WERROR}>,$<COMPILE_LANGUAGE:CUDA>>:-Werror=all-warnings>)

add_library(gpu_test_main OBJECT gpu_main.cpp)
target_link_libraries(gpu_test_main PRIVATE contend_cuda GTest::gtest)

function(contend_gpu_test name)
  contend_test(${name} ${ARGN})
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
target_compile_definitions(library_sm75_test PRIVATE CONTEND_MAX_SHARED_BYTES=65536)

# What is written on cuda::atomic_ref alone, on host threads under ThreadSanitizer. Its old runtimes
# cannot start under a new kernel's address randomisation, so that is turned off where it can be.
execute_process(COMMAND setarch -R true RESULT_VARIABLE cannot_fix_addresses ERROR_QUIET)
if(NOT cannot_fix_addresses)
  set(fixed_addresses setarch -R)
endif()
contend_test(host_threads_test SOURCES host_threads_test.cpp THROUGH ${fixed_addresses}
  LIBRARIES contend::contend contend_toolkit_headers GTest::gtest_main Threads::Threads)
target_compile_options(host_threads_test PRIVATE -fsanitize=thread)
target_link_options(host_threads_test PRIVATE -fsanitize=thread)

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
contend_take_example(your-kernel)
file(CONFIGURE OUTPUT from_the_guide.cu CONTENT "#include \"your-kernel.cuh\"\n")
target_sources(contend_own_gpu PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/from_the_guide.cu")
contend_gpu_test(docs_test SOURCES docs_test.cu LIBRARIES contend_support)
target_include_directories(docs_test PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
