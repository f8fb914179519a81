# contend_layer(<name> [HEADERS <folder>] SOURCES <file>... USES <target>...)
#
# Makes contend_<name>, which links all of the layer's objects into a program. A static library would
# drop the families and the back ends, which nothing refers to. Settings for compiling the layer go
# on contend_<name>_objects.
#
# HEADERS is a top-level folder, which the layer's users then include as "<folder>/...". It is
# reached through a link, so that no layer can include one above it.
function(contend_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "HEADERS" "SOURCES;USES")
  set(objects contend_${name}_objects)
  add_library(${objects} OBJECT ${layer_SOURCES})
  target_link_libraries(${objects} PUBLIC contend_options ${layer_USES})
  add_library(contend_${name} INTERFACE)
  target_link_libraries(contend_${name} INTERFACE ${objects} $<TARGET_OBJECTS:${objects}>)
  if(layer_HEADERS)
    set(links "${PROJECT_BINARY_DIR}/include/${name}")
    file(MAKE_DIRECTORY "${links}")
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${layer_HEADERS}" "${links}/${layer_HEADERS}" SYMBOLIC)
    target_include_directories(${objects} PUBLIC "${links}")
  endif()
endfunction()

# Compiles a layer's C++ files as one. Most of their time would otherwise go to compiling the same
# parts of fmt and nlohmann/json again for each.
function(contend_compile_as_one name)
  set(objects contend_${name}_objects)
  get_target_property(sources ${objects} SOURCES)
  set(apart ${sources})
  list(FILTER apart EXCLUDE REGEX "^/.*\\.cpp$")
  set_source_files_properties(${apart} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_target_properties(${objects} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # Never built. It gives editors and clang-tidy a compile command for each file.
  list(FILTER sources INCLUDE REGEX "^/.*\\.cpp$")
  add_library(contend_${name}_files OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(contend_${name}_files PRIVATE ${objects})
endfunction()

# contend_join_cuda(<variable> <name> <file>...)
#
# Replaces those files in the list <variable> with <name>.cu, which includes them. nvcc parses the
# standard headers three times per file, which is most of the work for a small one. CMake's own
# unity builds take CUDA only from version 3.31.
function(contend_join_cuda variable name)
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" OUTPUT_VARIABLE files)
  set(includes "")
  foreach(file IN LISTS files)
    if(file IN_LIST ${variable})
      string(APPEND includes "#include \"${file}\"\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${name}.cu CONTENT "@includes@" @ONLY)
  list(REMOVE_ITEM ${variable} ${files})
  set(${variable} ${${variable}} ${name}.cu PARENT_SCOPE)
endfunction()

# Makes <name>.cpp, which defines `name` as the text of the file `input`.
function(contend_embed name input)
  add_custom_command(OUTPUT ${name}.cpp
    COMMAND ${CMAKE_COMMAND} "-DINPUT=${input}" -DOUTPUT=${name}.cpp -DNAME=${name}
      -P "${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake"
    DEPENDS "${input}" ${ARGN} VERBATIM)
endfunction()
