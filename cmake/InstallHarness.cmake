# Installs what a user's own benchmark program is compiled and linked with.
set(harness_folder "${CMAKE_INSTALL_LIBDIR}/contend-harness")
set(harness_headers "${CMAKE_INSTALL_INCLUDEDIR}/contend-harness")
set(component COMPONENT contend_harness)

install(DIRECTORY harness benchmarks/ kernels/
  DESTINATION "${harness_headers}" ${component} FILES_MATCHING PATTERN *.hpp PATTERN *.cuh
  REGEX "/kernels/contend$" EXCLUDE REGEX "/harness/cpu$" EXCLUDE)

# A folder per layer, since their object files have the same names.
foreach(layer harness/harness harness/cpu harness/cuda harness/views
    main/families main/disassembly main/vulkan main/vulkan_families
    main/program main/keyfile main/text)
  cmake_path(GET layer FILENAME name)
  if(TARGET contend_${name}_objects)
    install(FILES $<TARGET_OBJECTS:contend_${name}_objects>
      DESTINATION "${harness_folder}/${layer}" ${component})
  endif()
endforeach()
install(FILES $<TARGET_OBJECTS:contend_main> DESTINATION "${harness_folder}/main" ${component})
install(FILES $<TARGET_FILE:contend_support> DESTINATION "${harness_folder}" ${component})

# The libraries that those objects were compiled against, whatever versions the user's machine has.
# libstdc++ stays the user's, whose compiler may be newer.
install(CODE "
  include([[${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake]])
  contend_bundle_for_linking([[${harness_folder}/libraries]] [[$<TARGET_FILE:contend>]]
    [[$<TARGET_FILE:benchmark::benchmark>]] [[$<TARGET_FILE:fmt::fmt>]])" ${component})

file(RELATIVE_PATH prefix_from_package "/prefix/${package_folder}" /prefix)
configure_file("${CMAKE_CURRENT_LIST_DIR}/contendHarness.cmake.in" contendHarness.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/contendHarness.cmake" cmake/ProjectInfo.cmake
  scripts/revision.sh DESTINATION "${package_folder}" ${component})
