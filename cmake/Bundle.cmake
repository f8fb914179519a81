# Included when installing.
cmake_policy(VERSION 3.25...4.3)

# Copies the shared libraries that `program` loads into `folder`, and lists their sources in
# `result`. The C library stays the machine's, since it must match the loader and serve the driver.
# Further arguments are patterns of other libraries to leave out.
function(contend_bundle program folder result)
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${program}" RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so" ${ARGN})
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/")
  set(sources "")
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(REAL_PATH "${library}" source)
    file(INSTALL "${source}" DESTINATION "${folder}" RENAME "${name}")
    list(APPEND sources "${source}")
  endforeach()
  set(${result} "${sources}")
  return(PROPAGATE ${result} CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

# The same without the compiler's own libraries, and with those of the other arguments that are static.
function(contend_bundle_for_linking folder program)
  contend_bundle("${program}" "${folder}" bundled "^lib(stdc\\+\\+|gcc_s)\\.so")
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/")
  list(FILTER ARGN INCLUDE REGEX "\\.a$")
  file(INSTALL ${ARGN} DESTINATION "${folder}")
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()
