# Included when installing.
cmake_policy(VERSION 3.25...4.3)

# Copies the shared libraries that `program` loads into `folder`, and lists their sources in
# `result`. The C library stays the machine's, since it must match the loader and serve the driver.
function(contend_bundle program folder result)
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${program}" RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so")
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
