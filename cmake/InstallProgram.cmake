# Installs `contend` with every shared library that it needs except the C library.
include(GNUInstallDirs)

# A folder of their own, so that the bundled libstdc++ shadows no other program's.
set(bundle_folder "${CMAKE_INSTALL_LIBDIR}/contend")
file(RELATIVE_PATH bundle_from_program
  "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/contend")
# Linked in from the start. CMake would otherwise reserve room for it with empty entries, and the
# built program would look for libraries in the current folder.
set_target_properties(contend PROPERTIES INSTALL_RPATH "$ORIGIN/${bundle_from_program}"
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
# CMake leaves folders of the build out of that path. They are added relative to the built program,
# so that the installed one does not depend on where it was built.
file(GLOB unpacked_libraries RELATIVE "${PROJECT_BINARY_DIR}" "${contend_unpacked}/*/usr/lib/*/*.so")
list(FILTER unpacked_libraries EXCLUDE REGEX "/libvulkan")  # The loader must be the system's.
foreach(library IN LISTS unpacked_libraries)
  cmake_path(GET library PARENT_PATH folder)
  set_property(TARGET contend APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${folder}")
endforeach()
# RPATH, not RUNPATH: it also serves the libraries' own needs, and comes before LD_LIBRARY_PATH,
# where a cluster's compiler module may have put an older libstdc++.
target_link_options(contend PRIVATE LINKER:--disable-new-dtags)
if(CONTEND_WITH)
  install(CODE [[message(WARNING "The program has your files of --with, and by default measures only "
    "their cases. For the plain program, configure with -DCONTEND_WITH= and build again.")]]
    COMPONENT contend_program)
endif()
install(TARGETS contend RUNTIME COMPONENT contend_program)

# What is compiled into the program: a downloaded library's source folder, or a file of its package.
set(compiled_in "")
if(contend_has_cuda)
  list(GET CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES 0 toolkit_headers)
  set(compiled_in "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}" "${toolkit_headers}/cuda_runtime.h")
endif()
if(contend_has_vulkan)
  list(APPEND compiled_in "${contend_vulkan_headers}/vulkan/vulkan_raii.hpp")
endif()
foreach(package IN LISTS contend_libraries)
  if(NOT package STREQUAL "GTest")
    list(APPEND compiled_in "${contend_${package}_origin}")
  endif()
endforeach()

install(CODE "
  include([[${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake]])
  include([[${CMAKE_CURRENT_LIST_DIR}/Notices.cmake]])
  contend_bundle([[$<TARGET_FILE:contend>]] [[${bundle_folder}]] bundled)
  contend_install_notices([[${CMAKE_INSTALL_DOCDIR}/licenses]] \"\${bundled};${compiled_in}\")"
  COMPONENT contend_program)
install(PROGRAMS fleet/contend.sbatch fleet/slurm-submit.sh
  DESTINATION "${CMAKE_INSTALL_DATADIR}/contend" COMPONENT contend_program)
