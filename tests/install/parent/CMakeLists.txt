# Adds Contend, and prints what that brought in, and each variable of its own that changed.
cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES CXX)

get_directory_property(names VARIABLES)
list(FILTER names EXCLUDE REGEX "_DEPRECATED$")  # CMake 4 warns when these are read.
foreach(name IN LISTS names)
  set("was_${name}" "${${name}}")
endforeach()

add_subdirectory("${CONTEND_CHECKOUT}" contend)

get_directory_property(names VARIABLES)
list(FILTER names EXCLUDE REGEX "^(was_|names?$|contend_|CONTEND_)|_DEPRECATED$")
foreach(name IN LISTS names)
  if(NOT "${${name}}" STREQUAL "${was_${name}}")
    message("changed: ${name}=${${name}}")
  endif()
endforeach()

get_directory_property(targets DIRECTORY "${CONTEND_CHECKOUT}" BUILDSYSTEM_TARGETS)
get_directory_property(folders DIRECTORY "${CONTEND_CHECKOUT}" SUBDIRECTORIES)
get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
list(REMOVE_ITEM languages NONE)
message("targets: ${targets}\nfolders: ${folders}\nlanguages: ${languages}")
