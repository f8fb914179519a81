# Finds libmagic, the library of the `file` command, which has no CMake package of its own.
# LibMagic_PATHS is searched after the system. Defines the target LibMagic::LibMagic.
find_path(LibMagic_INCLUDE_DIR magic.h PATHS ${LibMagic_PATHS} PATH_SUFFIXES include NO_CACHE)
find_library(LibMagic_LIBRARY magic PATHS ${LibMagic_PATHS}
  PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE} lib NO_CACHE)
if(LibMagic_INCLUDE_DIR)
  # 544 stands for version 5.44.
  file(STRINGS "${LibMagic_INCLUDE_DIR}/magic.h" LibMagic_VERSION REGEX "^#define.MAGIC_VERSION")
  string(REGEX REPLACE "^[^0-9]*([0-9])([0-9]+).*" "\\1.\\2" LibMagic_VERSION "${LibMagic_VERSION}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibMagic REQUIRED_VARS LibMagic_LIBRARY LibMagic_INCLUDE_DIR
  VERSION_VAR LibMagic_VERSION)
if(LibMagic_FOUND AND NOT TARGET LibMagic::LibMagic)
  add_library(LibMagic::LibMagic UNKNOWN IMPORTED)
  set_target_properties(LibMagic::LibMagic PROPERTIES IMPORTED_LOCATION "${LibMagic_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${LibMagic_INCLUDE_DIR}")
endif()
