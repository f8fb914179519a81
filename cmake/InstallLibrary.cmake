# Installs the headers, and the package that find_package(contend) reads.
if(DEFINED CMAKE_SIZEOF_VOID_P)
  include(GNUInstallDirs)
else()  # With no compiler it would warn about a folder that is not used here.
  set(CMAKE_INSTALL_INCLUDEDIR include CACHE STRING "Where headers are installed")
  set(CMAKE_INSTALL_DATADIR share CACHE STRING "Where the CMake package is installed")
endif()
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/contend")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/kernels/contend" TYPE INCLUDE COMPONENT contend_library)
install(TARGETS contend_headers EXPORT contend INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT contend NAMESPACE contend:: FILE contendTargets.cmake
  DESTINATION "${package_folder}" COMPONENT contend_library)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/contendConfig.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/AddBenchmark.cmake"
  DESTINATION "${package_folder}" COMPONENT contend_library)

write_basic_package_version_file("${PROJECT_BINARY_DIR}/contendConfigVersion.cmake"
  VERSION ${contend_version} COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES "${PROJECT_BINARY_DIR}/contendConfigVersion.cmake"
  DESTINATION "${package_folder}" COMPONENT contend_library)
