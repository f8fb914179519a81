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

file(GLOB host_tests CONFIGURE_DEPENDS harness/*.cpp model/*.cpp program/*.cpp)
contend_test(harness_test SOURCES ${host_tests} families/cpu_checks_test.cpp
  families/verdicts_test.cpp
  LIBRARIES contend_program contend_families GTest::gtest_main)
target_include_directories(harness_test PRIVATE ../kernels)  # no back end may have brought them
# It generates some hundred million keys.
set_source_files_properties(model/published_test.cpp PROPERTIES COMPILE_OPTIONS -O1
  COMPILE_DEFINITIONS CONTEND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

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

  # With this one, pytest reads the shaders' machine code for AMD.
  add_executable(print_isa vulkan/print_isa.cpp)
  target_include_directories(print_isa SYSTEM PRIVATE "${contend_vulkan_headers}")
  target_compile_features(print_isa PRIVATE cxx_std_20)
  target_link_libraries(print_isa PRIVATE contend_options ${CMAKE_DL_LIBS})
endif()

# The tests' own code takes far longer to optimise than to run.
foreach(target contend_fleet harness_test keyfile_test keyfile_fuzz_target vulkan_test print_isa)
  if(TARGET ${target})
    target_compile_options(${target} PRIVATE -O0)
  endif()
endforeach()

if(NOT contend_has_cuda)
  return()
endif()

# These need CUDA's families or headers, but no GPU.
target_sources(harness_test PRIVATE advise/advice_test.cpp advise/rows_test.cpp
  families/disassembly_test.cpp families/no_gpu_test.cpp
  families/agreement_test.cpp ../benchmarks/own/agreement.cpp)

# The faulty program again, on CUDA.
add_executable(contend_faulty cli/faulty_gpu_family.cu)
target_link_libraries(contend_faulty PRIVATE contend_main contend_faulty_family contend_support)

# pytest compares the tracer's reading of machine code with nvdisasm's.
add_executable(list_atomics profile/list_atomics.cpp ../profiler/cubin.cpp)
target_include_directories(list_atomics PRIVATE ..)
target_compile_features(list_atomics PRIVATE cxx_std_20)
target_link_libraries(list_atomics PRIVATE contend_options)

if(TARGET contend_tracer)
  set(cubin "${CMAKE_CURRENT_BINARY_DIR}/subjects.cubin")
  add_custom_command(OUTPUT "${cubin}" DEPENDS profile/subjects.cu VERBATIM
    COMMAND "${CMAKE_CUDA_COMPILER}" -cubin -arch=sm_75 -o "${cubin}"
      "${CMAKE_CURRENT_SOURCE_DIR}/profile/subjects.cu")
  contend_test(tracer_test SOURCES profile/tracer_test.cpp "${cubin}"
    LIBRARIES contend_tracer_objects GTest::gtest_main)
  target_include_directories(tracer_test PRIVATE ..)
  target_compile_definitions(tracer_test PRIVATE CONTEND_SUBJECTS_CUBIN="${cubin}")
  target_compile_options(tracer_test PRIVATE -O0)
endif()

# The Python package's rule for bins, on the CPU. pytest compares it with NumPy.
add_library(bins_on_cpu MODULE python/bins_on_cpu.cpp)
target_include_directories(bins_on_cpu PRIVATE ../python/native)
target_link_libraries(bins_on_cpu PRIVATE contend_options contend::contend contend_toolkit_headers)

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

# All that the tests run on a machine with no GPU.
get_directory_property(targets BUILDSYSTEM_TARGETS)
add_custom_target(cpu_tests)
add_dependencies(cpu_tests contend keyfile_test keyfile_fuzz_target ${targets})

include(GpuTests.cmake)
