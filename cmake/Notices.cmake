# Included when installing.
cmake_policy(VERSION 3.25...4.3)

# Sets `owner` and `notices` for a source folder, or for a file of a Debian package that is
# installed or unpacked.
function(contend_find_notices path)
  set(notices "")
  if(IS_DIRECTORY "${path}")
    cmake_path(GET path FILENAME owner)
    # The last is where a CUDA toolkit made of NVIDIA's wheels has it.
    file(GLOB notices LIST_DIRECTORIES false "${path}/LICENSE*" "${path}/EULA*"
      "${path}/*/nvidia_cuda_runtime-*/licenses/*")
  else()
    file(REAL_PATH "${path}" path)
    if(path MATCHES "^(.*/unpacked/([^/]+))/usr/")  # Where Acquire.cmake unpacks a package.
      set(owner "${CMAKE_MATCH_2}")
      set(copyright "${CMAKE_MATCH_1}/usr/share/doc/${owner}/copyright")
    else()
      # dpkg knows a file by one of its two names where /lib is a link to /usr/lib.
      string(REGEX REPLACE "^/usr/" "/" other_name "${path}")
      execute_process(COMMAND dpkg-query --search "${path}" "${other_name}"
        OUTPUT_VARIABLE owners ERROR_QUIET)
      string(REGEX MATCH "^[^:,]+" owner "${owners}")
      set(copyright "/usr/share/doc/${owner}/copyright")
    endif()
    if(owner AND EXISTS "${copyright}")
      # Debian's notices point to the well-known licences instead of quoting them.
      file(READ "${copyright}" text)
      string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" notices "${text}")
      list(APPEND notices "${copyright}")
      list(REMOVE_DUPLICATES notices)
    endif()
  endif()
  return(PROPAGATE owner notices)
endfunction()

# Copies the licence notices of `paths` into `folder`, a sub-folder for each owner.
function(contend_install_notices folder paths)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/")
  foreach(path IN LISTS paths)
    contend_find_notices("${path}")
    if(NOT notices)
      message(STATUS "No licence notice found for: ${path}")
    endif()
    foreach(notice IN LISTS notices)
      if(EXISTS "${notice}")
        cmake_path(GET notice FILENAME name)
        file(REAL_PATH "${notice}" source)
        file(INSTALL "${source}" DESTINATION "${folder}/${owner}" RENAME "${name}")
      endif()
    endforeach()
  endforeach()
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()
